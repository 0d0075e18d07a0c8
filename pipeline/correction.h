#pragma once

#include <span>
#include <string>
#include <vector>

#include "pipeline/transcript.h"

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

    /// One for each line. A blank line's has no text.
    std::vector<Transcript::Segment> segments_for(std::span<const std::string> lines) const;
    Transcript transcript_for(std::span<const std::string> lines) const;

private:
    Transcript original_;
    std::vector<std::string> lines_;
};

}  // namespace earful
