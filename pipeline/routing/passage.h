#pragma once

#include <span>
#include <vector>

#include "support/clock.h"

namespace earful::routing {

/// A part of a clip, and the stretches of speech in it. All times are on the clip's clock.
class Passage {
public:
    /// The whole clip, which must outlive this object. Without `speech`, all of it is one stretch.
    Passage(std::span<const float> clip, std::span<const Interval> speech);

    Interval time() const { return time_; }
    std::span<const float> audio() const { return audio_at(time_); }
    /// At least one.
    const std::vector<Interval>& stretches() const { return stretches_; }
    /// From the first stretch to the last.
    Interval spoken() const { return {stretches_.front().start, stretches_.back().end}; }
    Samples speech_within(Interval bounds) const;
    Samples speech_length() const { return speech_within(time_); }

    Passage within(Interval time) const;
    /// Those stretches, with half of the pause on either side.
    Passage part(std::size_t first, std::size_t last) const;
    Passage part(std::size_t only) const { return part(only, only + 1); }
    /// Runs of whole stretches, each no longer than `longest` unless it is a single one.
    std::vector<Passage> in_parts(Samples longest) const;
    /// With little of the quiet before and after its speech. Loud sound there stays.
    Passage trimmed() const;

    /// The middle of the quietest moment in `time`.
    Samples quietest_in(Interval time) const;
    /// Where it ends, or where only digital silence follows.
    Samples end_of_sound() const;

private:
    std::span<const float> audio_at(Interval time) const;
    float power_at(Interval time) const;

    std::span<const float> clip_;
    Interval time_;
    std::vector<Interval> stretches_;
};

}  // namespace earful::routing
