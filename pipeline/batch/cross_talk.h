#pragma once

#include <deque>
#include <span>
#include <vector>

#include "support/clock.h"

namespace earful {

/// Tells a channel's own speech from a faint copy of another channel's.
class CrossTalk {
public:
    explicit CrossTalk(std::size_t lanes) : lanes_(lanes) {}

    void push(std::size_t lane, std::span<const float> samples);
    /// Whether, over `time`, the lane is far softer than another and rises and falls with it.
    bool is_leak(std::size_t lane, Interval time) const;
    void release_before(Samples position);

private:
    struct Lane {
        std::deque<float> amplitudes;  ///< One for each 10 ms.
        float energy = 0;              ///< Of the samples since the last.
        Samples samples = 0;
    };

    std::vector<Lane> lanes_;
    Samples released_ = 0;  ///< In amplitudes.
};

}  // namespace earful
