#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "support/clock.h"

namespace earful {

/// The stretches of capture that the user has paused. Each shrinks to a short silence, which ends
/// the utterance. All sources lose the same stretches, and so stay in step.
class Pauses {
public:
    static constexpr Samples longest_silence = milliseconds(1000);

    enum class Fate : std::uint8_t { kept, silenced, dropped };
    struct Run {
        Fate fate = Fate::kept;
        Samples length = 0;
    };

    bool is_paused() const { return !stretches_.empty() && stretches_.back().end == never; }
    /// Positions count all that was captured, and must not go back.
    void set_paused(bool paused, Samples position) {
        if (paused == is_paused()) return;
        if (paused) return stretches_.push_back({position, never});
        stretches_.back().end = position;
    }

    /// What becomes of the start of `time`, and of how much of it.
    Run first_run(Interval time) const {
        const auto next = std::ranges::upper_bound(stretches_, time.start, {}, &Interval::end);
        const auto until = [&](Samples end) { return std::min(end, time.end) - time.start; };
        if (next == stretches_.end()) return {Fate::kept, time.length()};
        if (time.start < next->start) return {Fate::kept, until(next->start)};
        const Samples silence_end = std::min(next->start + longest_silence, next->end);
        if (time.start < silence_end) return {Fate::silenced, until(silence_end)};
        return {Fate::dropped, until(next->end)};
    }

private:
    static constexpr Samples never = std::numeric_limits<Samples>::max();

    std::vector<Interval> stretches_;
};

}  // namespace earful
