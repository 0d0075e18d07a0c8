#include "features/whisper_log_mel.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <numbers>

#include "features/power_spectrum.h"

namespace earful {
namespace {

constexpr std::size_t whisper_fft_size = 400;
constexpr std::size_t half = whisper_fft_size / 2;
constexpr float least_energy = 1e-10F;

/// The sample `shifted - half` of the padded, mirrored clip.
float sample_at(std::span<const float> clip, std::size_t padded_length, std::size_t shifted) {
    std::size_t index = shifted < half ? half - shifted : shifted - half;
    if (index >= padded_length) index = 2 * (padded_length - 1) - index;
    return index < clip.size() ? clip[index] : 0.0F;
}

float log10_of(float energy) {
    return std::log(std::max(energy, least_energy)) * std::numbers::log10e_v<float>;
}

}  // namespace

WhisperLogMel::WhisperLogMel(std::size_t bins)
    : filters_(MelFilterbank::slaney(bins, whisper_fft_size)), window_(whisper_fft_size) {
    for (std::size_t n = 0; n < whisper_fft_size; ++n) {
        const double phase = 2 * std::numbers::pi * static_cast<double>(n) / whisper_fft_size;
        window_[n] = static_cast<float>(0.5 - 0.5 * std::cos(phase));
    }
}

void WhisperLogMel::analyse(std::span<const float> clip, std::size_t padded_length,
                            std::size_t first_frame, std::span<float> frames) const {
    assert(clip.size() <= padded_length && padded_length > half);
    PowerSpectrum spectrum(whisper_fft_size);
    std::array<float, whisper_fft_size> windowed{};
    for (std::size_t centre = first_frame * hop; !frames.empty(); centre += hop) {
        if (centre >= clip.size() + half) {
            std::ranges::fill(frames, log10_of(0));
            return;
        }
        if (centre >= half && centre + half <= clip.size()) {
            const float* samples = &clip[centre - half];
            for (std::size_t n = 0; n < whisper_fft_size; ++n)
                windowed[n] = window_[n] * samples[n];
        } else {
            for (std::size_t n = 0; n < whisper_fft_size; ++n) {
                windowed[n] = window_[n] * sample_at(clip, padded_length, centre + n);
            }
        }
        const auto frame = frames.first(bins());
        filters_.apply(spectrum(windowed), frame);
        std::transform(frame.begin(), frame.end(), frame.begin(), log10_of);
        frames = frames.subspan(bins());
    }
}

void WhisperLogMel::normalise(std::span<float> frames) {
    if (frames.empty()) return;
    const float floor = *std::ranges::max_element(frames) - 8.0F;
    for (float& value : frames) value = (std::max(value, floor) + 4.0F) / 4.0F;
}

}  // namespace earful
