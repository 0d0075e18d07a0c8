#include "audio/downmix.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace earful {
namespace {

constexpr int blocks_a_second = 100;
constexpr double memory = 0.998;  // Per block: about 5 s.
/// Spaced microphones and reverberation correlate less than this, either way.
constexpr double opposed = -0.7;

float cleaned(float sample) {
    // Some float files hold samples at 16-bit scale. Past that, a power spectrum could overflow.
    constexpr float loudest = 32768.0F;
    return std::isfinite(sample) ? std::clamp(sample, -loudest, loudest) : 0.0F;
}

void remember(double& total, double latest) {
    total = total * memory + latest;
    if (std::abs(total) < 1e-30) total = 0;  // Denormals are slow.
}

}  // namespace

Downmixer::Downmixer(std::size_t channels, int rate, std::optional<std::size_t> only)
    : only_(channels == 1 ? 0 : only),
      block_size_(channels * static_cast<std::size_t>(std::max(1, rate / blocks_a_second))),
      signs_(channels, 1),
      energies_(channels),
      agreements_(channels),
      partial_energies_(channels) {}

void Downmixer::push(std::span<const float> interleaved, std::vector<float>& mono) {
    mono.clear();
    if (only_) {
        const std::size_t step = channels();
        const std::size_t channel = *only_;
        mono.resize(interleaved.size() / step);
        for (std::size_t i = 0; channel < step && i < mono.size(); ++i)
            mono[i] = cleaned(interleaved[i * step + channel]);
        return;
    }
    std::transform(interleaved.begin(), interleaved.end(), std::back_inserter(held_), cleaned);
    std::size_t done = 0;
    for (; done + block_size_ <= held_.size(); done += block_size_)
        mix(std::span(held_).subspan(done, block_size_), mono);
    held_.erase(held_.begin(), held_.begin() + static_cast<std::ptrdiff_t>(done));
}

void Downmixer::finish(std::vector<float>& mono) {
    mono.clear();
    mix(held_, mono);
    held_.clear();
}

void Downmixer::mix(std::span<const float> block, std::vector<float>& mono) {
    const std::size_t first = mono.size();
    mono.resize(first + block.size() / channels());
    const auto sum = std::span(mono).subspan(first);
    for (std::size_t channel = 0; channel < channels(); ++channel) {
        double energy = 0;
        double agreement = 0;
        double partial = 0;
        for (std::size_t i = 0; i < sum.size(); ++i) {
            const double sample = block[i * channels() + channel];
            energy += sample * sample;
            agreement += sample * sum[i];
            partial += double{sum[i]} * sum[i];
        }
        remember(energies_[channel], energy);
        remember(agreements_[channel], agreement);
        remember(partial_energies_[channel], partial);
        const double scale = std::sqrt(energies_[channel] * partial_energies_[channel]);
        if (agreements_[channel] < opposed * scale) signs_[channel] = -1;
        if (agreements_[channel] > 0) signs_[channel] = 1;
        for (std::size_t i = 0; i < sum.size(); ++i)
            sum[i] += signs_[channel] * block[i * channels() + channel];
    }

    // This is the number of channels that carry the same sound, and 1 if none do.
    double mixed = 0;
    for (const double sample : sum) mixed += sample * sample;
    remember(mixed_energy_, mixed);
    const double apart = std::accumulate(energies_.begin(), energies_.end(), 0.0);
    const auto copies = static_cast<float>(apart > 0 ? std::max(1.0, mixed_energy_ / apart) : 1.0);
    for (float& sample : sum) sample /= copies;
}

}  // namespace earful
