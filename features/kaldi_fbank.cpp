#include "features/kaldi_fbank.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

namespace earful {
namespace {

constexpr std::size_t kaldi_fft_size = 512;
constexpr float preemphasis = 0.97F;
constexpr double pcm16_scale = 32768.0;

}  // namespace

KaldiFbank::KaldiFbank()
    : framer_(frame_length, hop),
      spectrum_(kaldi_fft_size),
      filters_(MelFilterbank::kaldi(bins, kaldi_fft_size)),
      window_(frame_length),
      padded_(kaldi_fft_size) {
    for (std::size_t n = 0; n < frame_length; ++n) {
        const double phase = 2 * std::numbers::pi * static_cast<double>(n) / (frame_length - 1);
        // Kaldi expects 16-bit scale. Every step before the window is linear, so it is applied
        // here.
        window_[n] = static_cast<float>(pcm16_scale * std::pow(0.5 - 0.5 * std::cos(phase), 0.85));
    }
}

void KaldiFbank::push(std::span<const float> samples, std::vector<float>& frames) {
    framer_.push(samples, [&](std::span<const float> frame) {
        frames.resize(frames.size() + bins);
        analyse(frame, std::span(frames).last(bins));
    });
}

void KaldiFbank::analyse(std::span<const float> frame, std::span<float> output) {
    const float mean = std::reduce(frame.begin(), frame.end()) / frame_length;
    padded_[0] = 0;  // The window starts at zero.
    for (std::size_t n = 1; n < frame_length; ++n) {
        padded_[n] = window_[n] * ((frame[n] - mean) - preemphasis * (frame[n - 1] - mean));
    }
    filters_.apply(spectrum_(padded_), output);
    for (float& energy : output) {
        energy = std::log(std::max(energy, std::numeric_limits<float>::epsilon()));
    }
}

}  // namespace earful
