#pragma once

#include <span>
#include <string>
#include <vector>

#include "pipeline/transcript/transcript.h"

namespace earful {

/// A transcript as lines of plain text that a person may edit in any way, and the way back.
///
/// Times come from comparing the lines with the original, never from the edits' history. Words that
/// are still there keep their times. New ones share the time of those that they replace, or take
/// the pause where they stand, and count as certain.
class Correction {
public:
    explicit Correction(Transcript original);

    const Transcript& original() const { return original_; }
    /// One for each segment.
    const std::vector<std::string>& original_lines() const { return lines_; }

    /// One for each line. A blank line's has no text. `origins` may give, for each line, the
    /// segment that an editor believes it was, or -1; that only chooses among segments of equal
    /// text.
    std::vector<Transcript::Segment> segments_for(std::span<const std::string> lines,
                                                  std::span<const int> origins = {}) const;
    Transcript transcript_for(std::span<const std::string> lines,
                              std::span<const int> origins = {}) const;
    /// The original's gaps, but for those that one of `segments` now fills.
    std::vector<Transcript::Gap> gaps_beside(std::span<const Transcript::Segment> segments) const;

private:
    Transcript original_;
    std::vector<std::string> lines_;
};

/// Makes each segment's words agree with its text and times, after those were edited in a file. A
/// gap that a name has been typed back into is taken away.
void follow_edits(Transcript& transcript);

}  // namespace earful
