#include "features/mel_filterbank.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <numeric>

#include "support/clock.h"

namespace earful {
namespace {

constexpr double nyquist = sample_rate / 2.0;

double kaldi_mel(double hertz) {
    return 1127.0 * std::log1p(hertz / 700.0);
}

// Slaney's scale is linear up to 1 kHz, which is 15 mel; above, 27 mel make a factor of 6.4.
double slaney_mel(double hertz) {
    return hertz < 1000.0 ? hertz * 0.015 : 15.0 + 27.0 * std::log(hertz / 1000.0) / std::log(6.4);
}

double slaney_hertz(double mel) {
    return mel < 15.0 ? mel / 0.015 : 1000.0 * std::pow(6.4, (mel - 15.0) / 27.0);
}

std::vector<double> evenly_spaced(double first, double last, std::size_t count) {
    std::vector<double> points(count);
    for (std::size_t i = 0; i < count; ++i) {
        points[i] = std::lerp(first, last, static_cast<double>(i) / static_cast<double>(count - 1));
    }
    return points;
}

}  // namespace

MelFilterbank MelFilterbank::kaldi(std::size_t bins, std::size_t fft_size) {
    auto axis = evenly_spaced(0, nyquist, fft_size / 2 + 1);
    std::transform(axis.begin(), axis.end(), axis.begin(), kaldi_mel);
    const auto corners = evenly_spaced(kaldi_mel(20), kaldi_mel(nyquist), bins + 2);

    MelFilterbank bank;
    for (std::size_t i = 0; i < bins; ++i) {
        bank.add_triangle(axis, corners[i], corners[i + 1], corners[i + 2], 1.0);
    }
    return bank;
}

MelFilterbank MelFilterbank::slaney(std::size_t bins, std::size_t fft_size) {
    const auto axis = evenly_spaced(0, nyquist, fft_size / 2 + 1);
    auto corners = evenly_spaced(0, slaney_mel(nyquist), bins + 2);
    std::transform(corners.begin(), corners.end(), corners.begin(), slaney_hertz);

    MelFilterbank bank;
    for (std::size_t i = 0; i < bins; ++i) {
        const double height = 2.0 / (corners[i + 2] - corners[i]);
        bank.add_triangle(axis, corners[i], corners[i + 1], corners[i + 2], height);
    }
    return bank;
}

void MelFilterbank::add_triangle(std::span<const double> axis, double left, double peak,
                                 double right, double height) {
    Filter& filter = filters_.emplace_back();
    for (std::size_t bin = 0; bin < axis.size(); ++bin) {
        const double rising = (axis[bin] - left) / (peak - left);
        const double falling = (right - axis[bin]) / (right - peak);
        if (rising <= 0 || falling <= 0) continue;
        if (filter.weights.empty()) filter.first_bin = bin;
        filter.weights.push_back(static_cast<float>(height * std::min(rising, falling)));
    }
}

void MelFilterbank::apply(std::span<const float> power, std::span<float> energies) const {
    assert(energies.size() == filters_.size());
    for (std::size_t i = 0; i < filters_.size(); ++i) {
        const auto& [first_bin, weights] = filters_[i];
        energies[i] = std::inner_product(weights.begin(), weights.end(), &power[first_bin], 0.0F);
    }
}

}  // namespace earful
