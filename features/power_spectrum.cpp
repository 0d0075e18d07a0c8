#include "features/power_spectrum.h"

#include <kiss_fftr.h>

extern "C" {
#include <libavutil/mem.h>
#include <libavutil/tx.h>
}

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstdlib>
#include <memory>
#include <new>

namespace earful {
namespace {

static_assert(sizeof(kiss_fft_cpx) == 2 * sizeof(float), "KissFFT must be its float build");

using Transform = std::function<const float*(std::span<const float>)>;

/// Aligned as FFmpeg's vector code needs.
std::shared_ptr<float> aligned_floats(std::size_t count) {
    std::shared_ptr<float> values(static_cast<float*>(av_malloc_array(count, sizeof(float))),
                                  av_free);
    if (!values) throw std::bad_alloc();
    return values;
}

Transform ffmpeg_transform(std::size_t size) {
    AVTXContext* made = nullptr;
    av_tx_fn run = nullptr;
    const float scale = 1;
    if (av_tx_init(&made, &run, AV_TX_FLOAT_RDFT, 0, static_cast<int>(size), &scale, 0) < 0)
        throw std::bad_alloc();
    const std::shared_ptr<AVTXContext> plan(made, [](AVTXContext* own) { av_tx_uninit(&own); });
    return [plan, run, input = aligned_floats(size),
            output = aligned_floats(size + 2)](std::span<const float> frame) {
        std::ranges::copy(frame, input.get());
        run(plan.get(), output.get(), input.get(), sizeof(float));
        return output.get();
    };
}

Transform kiss_transform(std::size_t size) {
    const std::shared_ptr<kiss_fftr_state> plan(
        kiss_fftr_alloc(static_cast<int>(size), 0, nullptr, nullptr), std::free);
    if (!plan) throw std::bad_alloc();
    return [plan, output = aligned_floats(size + 2)](std::span<const float> frame) {
        kiss_fftr(plan.get(), frame.data(), reinterpret_cast<kiss_fft_cpx*>(output.get()));
        return output.get();
    };
}

}  // namespace

// FFmpeg's is the faster for a power of two, but takes quadratic time for Whisper's 400.
PowerSpectrum::PowerSpectrum(std::size_t size)
    : transform_(std::has_single_bit(size) ? ffmpeg_transform(size) : kiss_transform(size)),
      power_(size / 2 + 1) {}

std::span<const float> PowerSpectrum::operator()(std::span<const float> frame) {
    assert(frame.size() / 2 + 1 == power_.size());
    const float* complex = transform_(frame);
    for (std::size_t bin = 0; bin < power_.size(); ++bin) {
        const float real = complex[2 * bin];
        const float imaginary = complex[2 * bin + 1];
        power_[bin] = real * real + imaginary * imaginary;
    }
    return power_;
}

}  // namespace earful
