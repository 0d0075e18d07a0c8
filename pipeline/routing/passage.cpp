#include "pipeline/routing/passage.h"

#include <algorithm>

#include "support/power.h"

namespace earful::routing {

Passage::Passage(std::span<const float> clip, std::span<const Interval> speech)
    : clip_(clip), time_{0, std::ssize(clip)} {
    for (const Interval stretch : speech) {
        if (overlap_of(stretch, time_).length() > 0)
            stretches_.push_back(overlap_of(stretch, time_));
    }
    if (stretches_.empty()) stretches_ = {time_};
}

std::span<const float> Passage::audio_at(Interval time) const {
    return {clip_.begin() + time.start, clip_.begin() + time.end};
}

float Passage::power_at(Interval time) const {
    return mean_power(audio_at(overlap_of(time, time_)));
}

Samples Passage::speech_within(Interval bounds) const {
    Samples total = 0;
    for (const Interval stretch : stretches_) total += overlap_of(stretch, bounds).length();
    return total;
}

Passage Passage::within(Interval time) const {
    Passage own = *this;
    own.time_ = overlap_of(time, time_);
    for (Interval& stretch : own.stretches_) stretch = overlap_of(stretch, own.time_);
    std::erase_if(own.stretches_, [](Interval stretch) { return stretch.length() == 0; });
    if (own.stretches_.empty()) own.stretches_ = {own.time_};
    return own;
}

Passage Passage::part(std::size_t first, std::size_t last) const {
    const auto before = [&](std::size_t stretch) {
        return (stretches_[stretch - 1].end + stretches_[stretch].start) / 2;
    };
    return within({first > 0 ? before(first) : time_.start,
                   last < stretches_.size() ? before(last) : time_.end});
}

std::vector<Passage> Passage::in_parts(Samples longest) const {
    std::vector<Passage> parts;
    for (std::size_t first = 0, last = 1; last <= stretches_.size(); ++last) {
        if (last < stretches_.size() && stretches_[last].end - stretches_[first].start <= longest)
            continue;
        parts.push_back(part(first, last));
        first = last;
    }
    return parts;
}

Passage Passage::trimmed() const {
    constexpr Samples margin = milliseconds(100);
    constexpr float quiet_share = 0.03F;  // 15 dB under the speech.
    const float quiet = quiet_share * power_at(spoken());
    Interval kept = spoken();
    while (kept.start > time_.start && power_at({kept.start - margin, kept.start}) > quiet)
        kept.start -= margin;
    while (kept.end < time_.end && power_at({kept.end, kept.end + margin}) > quiet)
        kept.end += margin;
    return within({kept.start - margin, kept.end + margin});
}

Samples Passage::quietest_in(Interval time) const {
    constexpr Samples reach = milliseconds(40);
    const auto power_around = [&](Samples at) { return power_at({at - reach, at + reach}); };
    Samples best = time.start;
    for (Samples at = time.start; at <= time.end; at += milliseconds(10)) {
        if (power_around(at) < power_around(best)) best = at;
    }
    return best;
}

Samples Passage::end_of_sound() const {
    constexpr float least_sound = 1e-5F;  // Under the last bit of 16.
    const auto samples = audio();
    const auto last = std::find_if(samples.rbegin(), samples.rend(),
                                   [](float sample) { return std::abs(sample) > least_sound; });
    return time_.end - (last - samples.rbegin());
}

}  // namespace earful::routing
