#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "support/clock.h"

namespace earful {

/// Silences each lane where it holds only a copy of another: sound that crossed a room, a line's
/// echo, or mono that was saved as stereo. It learns the delay and gain between every two lanes
/// from their levels, and does nothing without that evidence. It runs a few seconds behind, and how
/// the input is cut up never changes the output.
class CrossTalk {
public:
    explicit CrossTalk(std::size_t lanes);

    /// Every lane must get as much before the next `settle`.
    void push(std::size_t lane, std::span<const float> samples);
    /// Replaces each lane's `output` with what can now be judged.
    void settle(bool has_ended);
    std::span<const float> output(std::size_t lane) const { return lanes_[lane].output; }
    /// The longest that any lane has so far been found to lag another.
    Samples longest_delay() const { return longest_delay_; }

private:
    using Frame = std::int64_t;  ///< Of 10 ms.

    struct Coupling {
        Frame delay = 0;
        float gain = 0;  ///< dB
        bool is_of_twin = false;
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
    float rise(const Lane& lane, Frame frame) const;
    /// The lane's loud frames, each with how much it has just risen.
    std::vector<std::pair<Frame, float>> rises_in(const Lane& lane, Interval frames) const;
    /// From `other` to `own`, if both hold the same sound at about the same level.
    std::optional<Coupling> twinship(const Lane& own, const Lane& other, Interval frames) const;
    void learn_pair(std::size_t first, std::size_t second, Interval frames);
    std::optional<Coupling> learn(const Lane& own, const Lane& other, Interval frames) const;
    /// The level that the other lanes would cause in this one.
    float leak_into(const Lane& lane, Frame frame) const;
    void settle_block(Lane& lane, Interval block, Interval around);

    std::vector<Lane> lanes_;
    Frame first_ = 0;
    Frame settled_ = 0;
    Samples longest_delay_ = 0;
};

}  // namespace earful
