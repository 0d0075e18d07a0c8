#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "support/clock.h"

namespace earful {

/// Whether they come within `slack` of each other. If it is negative, they must overlap that much.
inline bool are_near(Interval a, Interval b, Samples slack) {
    return a.start - slack <= b.end && b.start - slack <= a.end;
}

/// Finds which of many items lie near a time. Their times may overlap.
class Timetable {
public:
    /// `items` are in the order of their starts.
    template <class Items, class Time>
    Timetable(const Items& items, Time time_of) {
        for (const auto& item : items) {
            times_.push_back(std::invoke(time_of, item));
            reach_.push_back(std::max(times_.back().end, reach_.empty() ? 0 : reach_.back()));
        }
    }

    /// The indices of the first 200, since a file may give all its words one time.
    std::vector<std::size_t> near(Interval time, Samples slack) const {
        constexpr std::size_t most = 200;
        std::vector<std::size_t> found;
        for (auto index = static_cast<std::size_t>(
                 std::ranges::lower_bound(reach_, time.start - slack) - reach_.begin());
             index < times_.size() && times_[index].start - slack <= time.end &&
             found.size() < most;
             ++index) {
            if (are_near(times_[index], time, slack)) found.push_back(index);
        }
        return found;
    }

private:
    std::vector<Interval> times_;
    std::vector<Samples> reach_;  ///< The latest end so far.
};

}  // namespace earful
