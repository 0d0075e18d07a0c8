#pragma once

#include <cassert>
#include <span>
#include <vector>

#include "support/clock.h"

namespace earful {

/// The latest part of a stream, by position on its timeline.
class AudioHistory {
public:
    Samples start() const { return start_; }
    Samples end() const { return start_ + std::ssize(samples_); }

    void append(std::span<const float> samples) {
        samples_.insert(samples_.end(), samples.begin(), samples.end());
    }

    /// Moves what it holds that much later.
    void delay(Samples length) { start_ += length; }

    /// Valid until the history changes.
    std::span<const float> view(Interval time) const {
        assert(start_ <= time.start && time.start <= time.end && time.end <= end());
        return {samples_.data() + (time.start - start_), static_cast<std::size_t>(time.length())};
    }

    /// Says that nothing before `position` will be viewed again.
    void release_before(Samples position) {
        const Samples unused = position - start_;
        if (2 * unused < std::ssize(samples_)) return;  // Keeps the copying linear in the input.
        assert(position <= end());
        samples_.erase(samples_.begin(), samples_.begin() + unused);
        start_ = position;
    }

private:
    std::vector<float> samples_;
    Samples start_ = 0;
};

}  // namespace earful
