#include "features/nemo_log_mel.h"

#include <array>
#include <cassert>
#include <cmath>
#include <numbers>

#include "features/power_spectrum.h"

namespace earful {
namespace {

constexpr std::size_t nemo_fft_size = 512;
constexpr std::size_t window_size = 400;
constexpr std::size_t half_window = window_size / 2;
constexpr float pre_emphasis = 0.97F;
constexpr float energy_offset = 0x1p-24F;
constexpr double least_deviation = 1e-5;

/// The sample `shifted - half_window` of the emphasised clip.
float sample_at(std::span<const float> clip, std::size_t shifted) {
    if (shifted < half_window || shifted - half_window >= clip.size()) return 0;
    const std::size_t index = shifted - half_window;
    return index == 0 ? clip[0] : clip[index] - pre_emphasis * clip[index - 1];
}

}  // namespace

NemoLogMel::NemoLogMel(std::size_t bins)
    : filters_(MelFilterbank::slaney(bins, nemo_fft_size)), window_(window_size) {
    for (std::size_t n = 0; n < window_size; ++n) {  // Symmetric, where Whisper's is periodic.
        const double phase = 2 * std::numbers::pi * static_cast<double>(n) / (window_size - 1);
        window_[n] = static_cast<float>(0.5 - 0.5 * std::cos(phase));
    }
}

void NemoLogMel::analyse(std::span<const float> clip, std::size_t first_frame,
                         std::span<float> frames) const {
    PowerSpectrum spectrum(nemo_fft_size);
    std::array<float, nemo_fft_size> windowed{};  // Where the zeros lie changes only the phase.
    for (std::size_t centre = first_frame * hop; !frames.empty(); centre += hop) {
        for (std::size_t n = 0; n < window_size; ++n)
            windowed[n] = window_[n] * sample_at(clip, centre + n);
        const auto frame = frames.first(bins());
        filters_.apply(spectrum(windowed), frame);
        for (float& energy : frame) energy = std::log(energy + energy_offset);
        frames = frames.subspan(bins());
    }
}

void NemoLogMel::normalise(std::span<float> frames) const {
    const std::size_t count = frames.size() / bins();
    assert(count >= 2);
    std::vector<double> means(bins());
    std::vector<double> scales(bins());
    const auto for_each_value = [&](auto visit) {
        for (std::size_t t = 0; t < count; ++t) {
            for (std::size_t bin = 0; bin < bins(); ++bin) visit(frames[t * bins() + bin], bin);
        }
    };
    for_each_value([&](float value, std::size_t bin) { means[bin] += value; });
    for (double& mean : means) mean /= static_cast<double>(count);
    for_each_value([&](float value, std::size_t bin) {
        scales[bin] += (value - means[bin]) * (value - means[bin]);
    });
    for (double& scale : scales)
        scale = 1 / (std::sqrt(scale / static_cast<double>(count - 1)) + least_deviation);
    for_each_value([&](float& value, std::size_t bin) {
        value = static_cast<float>((value - means[bin]) * scales[bin]);
    });
}

}  // namespace earful
