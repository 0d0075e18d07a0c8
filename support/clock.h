#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

// The one clock: positions and lengths are counts of samples at 16 kHz.
namespace earful {

/// Every stage after the resampler runs at this rate, in Hz.
inline constexpr int sample_rate = 16000;

/// A position or length on the source's timeline, in 1/16000 s whatever the source's own rate.
using Samples = std::int64_t;

constexpr Samples milliseconds(std::int64_t count) {
    return count * (sample_rate / 1000);
}

/// Rounded to the millisecond, for output only.
inline double to_seconds(Samples position) {
    return std::round(static_cast<double>(position) * 1000.0 / sample_rate) / 1000.0;
}

/// The half-open stretch [start, end).
struct Interval {
    Samples start = 0;
    Samples end = 0;

    Samples length() const { return end - start; }
    bool operator==(const Interval&) const = default;
};

/// Empty, and within `bounds`, if they do not meet.
inline Interval overlap_of(Interval time, Interval bounds) {
    return {std::clamp(time.start, bounds.start, bounds.end),
            std::clamp(time.end, bounds.start, bounds.end)};
}

/// In order, with those that meet made one.
inline std::vector<Interval> joined_intervals(std::vector<Interval> times) {
    std::ranges::sort(times, {}, &Interval::start);
    std::vector<Interval> joined;
    for (const Interval time : times) {
        if (joined.empty() || joined.back().end < time.start) joined.push_back(time);
        joined.back().end = std::max(joined.back().end, time.end);
    }
    return joined;
}

/// What is left of `times`. In each list they are in order and apart.
inline std::vector<Interval> intervals_without(const std::vector<Interval>& times,
                                               const std::vector<Interval>& holes) {
    std::vector<Interval> left;
    for (Interval time : times) {
        for (auto hole = std::ranges::upper_bound(holes, time.start, {}, &Interval::end);
             hole != holes.end() && hole->start < time.end; ++hole) {
            if (time.start < hole->start) left.push_back({time.start, hole->start});
            time.start = hole->end;
        }
        if (time.start < time.end) left.push_back(time);
    }
    return left;
}

}  // namespace earful
