#pragma once

#include <cstdint>
#include <optional>

#include "support/clock.h"

namespace earful {

/// Keeps decoded frames on their container's clock, by finding the holes between them.
class TrackClock {
public:
    enum class Kind : std::uint8_t {
        stamped,     ///< Frames have times, and a hole may be meant.
        unbroken,    ///< Frames have times, and a hole is damage.
        restarting,  ///< Broadcast or chained, so a long jump is no hole.
        unstamped,   ///< Only the bytes that were skipped say how much was lost.
    };

    struct Frame {
        std::optional<double> time;  ///< In the container's seconds.
        double seconds = 0;
        std::int64_t bytes = 0;  ///< Read since the frame before, without tags.
        bool follows_error = false;
    };

    struct Hole {
        Samples length = 0;
        bool is_damage = false;
    };

    TrackClock() = default;
    TrackClock(Kind kind, double start) : kind_(kind), start_(start), now_(start) {}

    /// Moves past `frame`, and returns what lay before it.
    Hole advance(const Frame& frame);

private:
    Hole by_bytes(const Frame& frame);
    Hole by_time(const Frame& frame);

    Kind kind_ = Kind::stamped;
    double start_ = 0;
    double now_ = 0;  ///< Where the audio so far ends.
    // Of the frames that were whole.
    double good_seconds_ = 0;
    double good_bytes_ = 0;
};

}  // namespace earful
