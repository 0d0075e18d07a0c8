#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace earful {

/// Cuts a stream into overlapping frames: frame t is samples [t * hop, t * hop + length).
/// A tail too short for a frame is never emitted.
class Framer {
public:
    Framer(std::size_t length, std::size_t hop) : length_(length), hop_(hop) {
        pending_.reserve(length);
    }

    /// Calls `sink(frame)` for each frame that `samples` completes. It is valid during that call.
    template <class Sink>
    void push(std::span<const float> samples, Sink&& sink) {
        while (pending_.size() + samples.size() >= length_) {
            const auto missing = samples.first(length_ - pending_.size());
            pending_.insert(pending_.end(), missing.begin(), missing.end());
            samples = samples.subspan(missing.size());
            sink(std::span<const float>(pending_));
            pending_.erase(pending_.begin(), pending_.begin() + static_cast<std::ptrdiff_t>(hop_));
        }
        pending_.insert(pending_.end(), samples.begin(), samples.end());
    }

private:
    std::size_t length_;
    std::size_t hop_;
    std::vector<float> pending_;
};

}  // namespace earful
