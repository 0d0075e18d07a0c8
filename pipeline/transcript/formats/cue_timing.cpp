#include "pipeline/transcript/formats/cue_timing.h"

#include <algorithm>

#include "support/text.h"

namespace earful {
namespace {

/// A cue that is cut into keeps this much of its own time, however short its text.
constexpr Samples glance = milliseconds(500);
/// Quick reading: 25 columns a second.
constexpr Samples time_a_column = milliseconds(40);
/// Cues that crowd each other fall no further behind the speech than about this.
constexpr Samples longest_lag = milliseconds(2000);
constexpr Samples least_duration = milliseconds(10);
/// A cue gives a rushed neighbour no more than this of its own speech's time.
constexpr Samples most_lent = milliseconds(400);
/// A shorter blank between two cues is seen as a flicker.
constexpr Samples flicker = milliseconds(400);

void part_cues(std::vector<Cue>& cues, Samples end, const CueLimits& limits) {
    Samples reached = 0;
    for (std::size_t i = 0; i < cues.size(); ++i) {
        Interval& time = cues[i].time;
        const Samples next = i + 1 < cues.size() ? cues[i + 1].time.start : std::max(end, time.end);
        // A cue that another speaker cuts into keeps the time to be read in.
        const Samples to_read =
            time_a_column * static_cast<Samples>(columns_of(join(cues[i].lines, "")));
        const Samples allowed = std::max(glance, std::min(to_read, next + longest_lag - reached));
        const Samples least = std::clamp(time.length(), least_duration, allowed);
        time.start = std::max(time.start, reached);
        time.end = std::max(std::min(time.end, next), time.start + least);
        time.end = reached = std::min(time.end, time.start + limits.duration);
    }
}

/// Shares out the time between cues that do not overlap.
class Schedule {
public:
    Schedule(std::vector<Cue>& cues, Samples end, const CueLimits& limits)
        : cues_(cues), end_(end), longest_(limits.duration), pace_(*limits.reading) {}

    void run() {
        keep_gaps();
        for (std::size_t i = 0; i < cues_.size(); ++i) take_time_after(i);
        for (std::size_t i = 0; i < cues_.size(); ++i) take_time_before(i);
        for (std::size_t i = 0; i < cues_.size(); ++i) borrow(i);
        for (std::size_t i = 0; i < cues_.size(); ++i) {
            take_time_after(i);
            take_time_before(i);
        }
        for (std::size_t i = 0; i + 1 < cues_.size(); ++i) {
            if (free_after(i) < flicker && time(i).length() + free_after(i) <= longest_)
                time(i).end += free_after(i);
        }
    }

private:
    Interval& time(std::size_t i) const { return cues_[i].time; }
    /// Negative for time that it can spare.
    Samples lack(std::size_t i) const {
        return std::min(longest_, pace_.time_for(columns_of(join(cues_[i].lines, " ")))) -
               time(i).length();
    }
    Samples free_after(std::size_t i) const {
        return std::max<Samples>(
            0, (i + 1 < cues_.size() ? time(i + 1).start - pace_.gap : end_) - time(i).end);
    }
    Samples free_before(std::size_t i) const { return i > 0 ? free_after(i - 1) : time(0).start; }

    void take_time_after(std::size_t i) {
        time(i).end += std::clamp<Samples>(lack(i), 0, free_after(i));
    }
    void take_time_before(std::size_t i) {
        time(i).start -= std::clamp<Samples>(lack(i), 0, free_before(i));
    }

    void keep_gaps() {
        for (std::size_t i = 0; i + 1 < cues_.size(); ++i) {
            Interval& next = time(i + 1);
            const Samples least = std::min(time(i).length(), glance / 2);
            time(i).end = std::clamp(next.start - pace_.gap, time(i).start + least, time(i).end);
            next.start = std::max(next.start, time(i).end + pace_.gap);
            next.end = std::max(next.end, next.start + least_duration);
        }
    }

    /// From neighbours that can spare it, or can make up for it on their other sides.
    void borrow(std::size_t i) {
        const auto loan = [&](Samples spare) {
            return std::max<Samples>(0, std::min({lack(i), spare, most_lent}));
        };
        if (i + 1 < cues_.size()) {
            const Samples lent = loan(
                std::min(free_after(i + 1) - lack(i + 1), time(i + 1).length() - least_duration));
            time(i + 1).start += lent;
            take_time_after(i);
            take_time_after(i + 1);
        }
        if (i > 0) {
            time(i - 1).end -= loan(
                std::min(free_before(i - 1) - lack(i - 1), time(i - 1).length() - least_duration));
            take_time_before(i);
            take_time_before(i - 1);
        }
    }

    std::vector<Cue>& cues_;
    Samples end_;
    Samples longest_;
    ReadingPace pace_;
};

}  // namespace

void time_cues(std::vector<Cue>& cues, Samples end, const CueLimits& limits) {
    part_cues(cues, end, limits);
    if (limits.reading) Schedule(cues, end, limits).run();
}

}  // namespace earful
