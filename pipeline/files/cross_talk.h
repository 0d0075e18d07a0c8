#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "support/clock.h"

namespace earful {

/// Silences each lane where it holds only a fainter copy of another: sound that crossed a room, or
/// a line's echo. It learns the delay and gain between every two lanes from their levels, and does
/// nothing without that evidence. It runs a few seconds behind, and how the input is cut up never
/// changes the output.
class CrossTalk {
public:
    explicit CrossTalk(std::size_t lanes);

    /// Every lane must get as much before the next `settle`.
    void push(std::size_t lane, std::span<const float> samples);
    /// Replaces each lane's `output` with what can now be judged.
    void settle(bool has_ended);
    std::span<const float> output(std::size_t lane) const { return lanes_[lane].output; }

private:
    using Frame = std::int64_t;  ///< Of 10 ms.

    struct Coupling {
        Frame delay = 0;
        float gain = 0;  ///< dB
    };

    struct Lane {
        std::vector<float> waiting;                 ///< From the frame `settled_` on.
        std::deque<float> levels;                   ///< In dB, from the frame `first_` on.
        std::vector<std::optional<Coupling>> from;  ///< Each lane.
        float volume = 1;
        std::vector<float> output;
    };

    float level(const Lane& lane, Frame frame) const;
    float quantile(const Lane& lane, Interval frames, double share) const;
    std::optional<Coupling> learn(const Lane& own, const Lane& other, Interval frames) const;
    /// The level that the other lanes would cause in this one.
    float leak_into(const Lane& lane, Frame frame) const;
    void settle_block(Lane& lane, Interval block, Interval around);

    std::vector<Lane> lanes_;
    Frame first_ = 0;
    Frame settled_ = 0;
};

}  // namespace earful
