#include "pipeline/batch/cross_talk.h"

#include <algorithm>
#include <cmath>

namespace earful {
namespace {

constexpr Samples hop = milliseconds(10);
constexpr Samples longest_delay = 3;  // In hops: ten metres of air.
/// Any two short words rise and fall alike.
constexpr Samples fewest_hops = 30;
constexpr double loudest_leak = 0.03;  // In power: -15 dB.
constexpr double least_correlation = 0.9;

using Amplitudes = std::deque<float>::const_iterator;

bool is_faint_copy(const Amplitudes& copy, const Amplitudes& original, Samples count) {
    double x = 0;
    double y = 0;
    double xx = 0;
    double yy = 0;
    double xy = 0;
    for (Samples i = 0; i < count; ++i) {
        const double a = copy[i];
        const double b = original[i];
        x += a;
        y += b;
        xx += a * a;
        yy += b * b;
        xy += a * b;
    }
    const auto n = static_cast<double>(count);
    return xx < loudest_leak * yy &&
           n * xy - x * y > least_correlation * std::sqrt((n * xx - x * x) * (n * yy - y * y));
}

}  // namespace

void CrossTalk::push(std::size_t lane, std::span<const float> samples) {
    if (lanes_.size() == 1) return;
    Lane& own = lanes_[lane];
    for (const float sample : samples) {
        own.energy += sample * sample;
        if (++own.samples < hop) continue;
        own.amplitudes.push_back(std::sqrt(own.energy));
        own.energy = 0;
        own.samples = 0;
    }
}

bool CrossTalk::is_leak(std::size_t lane, Interval time) const {
    const auto& own = lanes_[lane].amplitudes;
    const Samples first = time.start / hop - released_ + longest_delay;
    const Samples count = std::min<Samples>(time.end / hop - released_, std::ssize(own)) - first;
    if (count < fewest_hops) return false;
    for (const Lane& other : lanes_) {
        for (Samples delay = 0; delay <= longest_delay; ++delay) {
            if (is_faint_copy(own.begin() + first, other.amplitudes.begin() + first - delay, count))
                return true;
        }
    }
    return false;
}

void CrossTalk::release_before(Samples position) {
    for (; released_ < position / hop && !lanes_.front().amplitudes.empty(); ++released_) {
        for (Lane& lane : lanes_) lane.amplitudes.pop_front();
    }
}

}  // namespace earful
