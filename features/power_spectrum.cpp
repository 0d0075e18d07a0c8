#include "features/power_spectrum.h"

#include <kiss_fftr.h>

#include <cassert>
#include <cstdlib>
#include <new>

namespace earful {

static_assert(sizeof(kiss_fft_cpx) == 2 * sizeof(float), "KissFFT must be its float build");

PowerSpectrum::PowerSpectrum(std::size_t size)
    : plan_(kiss_fftr_alloc(static_cast<int>(size), 0, nullptr, nullptr), std::free),
      complex_(size + 2),
      power_(size / 2 + 1) {
    if (!plan_) throw std::bad_alloc();
}

std::span<const float> PowerSpectrum::operator()(std::span<const float> frame) {
    assert(frame.size() + 2 == complex_.size());
    kiss_fftr(plan_.get(), frame.data(), reinterpret_cast<kiss_fft_cpx*>(complex_.data()));
    for (std::size_t bin = 0; bin < power_.size(); ++bin) {
        const float real = complex_[2 * bin];
        const float imaginary = complex_[2 * bin + 1];
        power_[bin] = real * real + imaginary * imaginary;
    }
    return power_;
}

}  // namespace earful
