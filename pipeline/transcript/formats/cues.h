#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pipeline/transcript/transcript.h"

// Divides a transcript into subtitles that are easy to read.
namespace earful {

/// How long viewers need.
struct ReadingPace {
    double speed = 17;  ///< In columns a second, spaces included.
    Samples shortest = milliseconds(1000);
    Samples gap = milliseconds(80);  ///< Between two cues: two frames of film.

    bool operator==(const ReadingPace&) const = default;

    /// A whole number of milliseconds.
    Samples time_for(std::size_t columns) const {
        return std::max(
            shortest,
            milliseconds(std::llround(std::ceil(1000 * static_cast<double>(columns) / speed))));
    }
};

struct CueLimits {
    std::size_t columns = 42;  ///< A Chinese or Japanese character takes two.
    std::size_t lines = 2;
    Samples duration = milliseconds(7000);
    /// Whether a cue ends with every segment, as it must where someone timed those by hand.
    bool keeps_segments = false;
    bool shows_labels = true;  ///< If not, the format has a way of its own to name speakers.
    /// Nothing to leave cues the times of their speech, as where someone timed those by hand.
    std::optional<ReadingPace> reading = ReadingPace();
};

struct Cue {
    Interval time;
    /// Each speaker's first starts with their label, if that is shown.
    std::vector<std::string> lines;
    std::vector<std::string> speakers{};  ///< Of each line.
};

/// Divides a transcript into cues that keep the limits, in order and never overlapping. They break
/// at sentences and clauses where they can, and always at a long pause or a change of speaker.
/// People who talk at once get a line each.
std::vector<Cue> make_cues(const Transcript& transcript, const CueLimits& limits);

}  // namespace earful
