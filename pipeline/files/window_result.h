#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pipeline/clips/language_tally.h"
#include "pipeline/transcript/transcript.h"

// A finished window, as it is saved for a run that resumes.
namespace earful {

/// All that one window adds to its recording. It is the unit in which work is saved.
struct WindowResult {
    std::size_t lane = 0;
    Interval time;  ///< From its first piece to its last.
    LanguageVote vote;
    std::vector<Transcript::Segment> segments;
    std::vector<Transcript::Gap> gaps;
};

/// One line of JSON, which loses nothing. Its layout is part of the version of a job's record.
std::string to_line(const WindowResult& result);
/// Nothing if the line is damaged.
std::optional<WindowResult> window_result_in(std::string_view line);

}  // namespace earful
