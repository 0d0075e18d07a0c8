#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "pipeline/transcript/transcript.h"
#include "support/observer.h"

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

/// Makes a segment's words agree with its text and times, after those were edited in a file. Any of
/// its transcript's `gaps` that a name has been typed back into is taken away.
void follow_edits(Transcript::Segment& segment, std::vector<Transcript::Gap>& gaps);

/// The names in `before` that have left a transcript's text but not its speakers, which is easily
/// overlooked. Each gets a warning about `file`, which may be empty.
std::vector<std::string> names_left_as_speakers(std::string_view before,
                                                const Transcript& transcript,
                                                const std::string& file, Observer& observer);

/// How many bytes of words each speaker says.
using SpeakerShares = std::map<std::string, std::size_t>;
SpeakerShares shares_in(const Transcript& transcript);

/// The words of the names of those who have lost most of their speech to a new speaker, but not
/// all, as when one label is overlooked.
std::vector<std::string> speakers_half_renamed(const SpeakerShares& before,
                                               const Transcript& transcript);

/// Of the timed words that hold any of those names.
std::vector<Interval> times_of_names(const std::vector<std::string>& names,
                                     const std::vector<Transcript::Segment>& segments);

/// A recogniser may take a name for a little word, whose loss listening allows. So where one was
/// spoken within a segment that now has nothing there, or only such a word, this adds a gap, which
/// later commands keep silent.
void leave_gaps_for_names(std::vector<Interval> times, Transcript& transcript);

}  // namespace earful
