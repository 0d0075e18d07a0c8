#include "audio/track_clock.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace earful {
namespace {

// In seconds.
constexpr double jitter = 0.1;
constexpr double longest_hole = 6 * 3600;
constexpr double longest_hole_in_broadcast = 60;

constexpr std::int64_t largest_frame_bytes = 4096;

}  // namespace

TrackClock::Hole TrackClock::advance(const Frame& frame) {
    const Hole hole = kind_ == Kind::unstamped ? by_bytes(frame) : by_time(frame);
    now_ += frame.seconds;
    return hole;
}

TrackClock::Hole TrackClock::by_bytes(const Frame& frame) {
    if (!frame.follows_error && frame.bytes <= largest_frame_bytes) {
        good_seconds_ += frame.seconds;
        good_bytes_ += static_cast<double>(frame.bytes);
        return {};
    }
    if (good_bytes_ == 0) return {};  // Junk before the audio takes no time.
    const double lost =
        static_cast<double>(frame.bytes) * good_seconds_ / good_bytes_ - frame.seconds;
    if (lost < frame.seconds / 2) return {};
    return {std::llround(std::min(lost, longest_hole) * sample_rate), true};
}

TrackClock::Hole TrackClock::by_time(const Frame& frame) {
    const bool is_first = now_ == start_;
    const double tolerated = frame.follows_error ? frame.seconds / 2 : jitter;
    const bool jumps = frame.time && std::abs(*frame.time - now_) > tolerated;
    const double hole = jumps ? *frame.time - std::exchange(now_, *frame.time) : 0;
    const bool may_restart = kind_ != Kind::stamped;
    if (hole <= 0 ||
        hole > (may_restart && !frame.follows_error ? longest_hole_in_broadcast : longest_hole)) {
        return {0, frame.follows_error && !is_first};
    }
    return {std::llround(hole * sample_rate),
            frame.follows_error || (kind_ == Kind::unbroken && !is_first)};
}

}  // namespace earful
