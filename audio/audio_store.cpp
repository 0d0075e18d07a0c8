#include "audio/audio_store.h"

namespace earful {
namespace {

constexpr Samples peak_step = milliseconds(5);
constexpr float stored_full_scale = 32767;

}  // namespace

AudioStore::AudioStore(const std::filesystem::path& folder) : file_(nameless_file(folder)) {}

void AudioStore::append(std::span<const float> samples) {
    std::vector<std::int16_t> whole(samples.size());
    std::ranges::transform(samples, whole.begin(), [](float sample) {
        return static_cast<std::int16_t>(std::fmin(std::fmax(sample, -1.0F), 1.0F) *
                                         stored_full_scale);
    });
    file_.write({reinterpret_cast<const char*>(whole.data()), std::span(whole).size_bytes()});
    const std::scoped_lock lock(mutex_);
    for (const std::int16_t sample : whole) {
        if (length_++ % peak_step == 0) peaks_.push_back(0);
        peaks_.back() = std::max(peaks_.back(), static_cast<std::int16_t>(std::abs(sample)));
        loudest_ = std::max(loudest_, peaks_.back());
    }
}

Samples AudioStore::length() const {
    const std::scoped_lock lock(mutex_);
    return length_;
}

std::size_t AudioStore::read(Samples from, std::span<float> samples) const {
    std::vector<std::int16_t> whole(
        static_cast<std::size_t>(std::clamp<Samples>(length() - from, 0, std::ssize(samples))));
    file_.read_at(static_cast<std::uint64_t>(from) * sizeof(std::int16_t),
                  std::as_writable_bytes(std::span(whole)));
    std::ranges::transform(whole, samples.begin(), [](std::int16_t one) {
        return static_cast<float>(one) / stored_full_scale;
    });
    return whole.size();
}

std::vector<float> AudioStore::peaks(Interval time, std::size_t parts) const {
    const auto step_at = [&](std::size_t part) {
        const Samples offset =
            time.length() * static_cast<Samples>(part) / static_cast<Samples>(parts);
        return static_cast<std::size_t>((time.start + offset) / peak_step);
    };
    std::vector<float> found(parts);
    const std::scoped_lock lock(mutex_);
    for (std::size_t part = 0; part < parts; ++part) {
        const std::size_t first = step_at(part);
        const std::size_t end = std::min(std::max(first + 1, step_at(part + 1)), peaks_.size());
        std::int16_t peak = 0;
        for (std::size_t step = first; step < end; ++step) peak = std::max(peak, peaks_[step]);
        found[part] = static_cast<float>(peak) / stored_full_scale;
    }
    return found;
}

float AudioStore::loudest() const {
    const std::scoped_lock lock(mutex_);
    return static_cast<float>(loudest_) / stored_full_scale;
}

}  // namespace earful
