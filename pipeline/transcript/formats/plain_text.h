#pragma once

#include <string>

#include "pipeline/transcript/transcript.h"

// Writes a transcript as paragraphs of plain text, or as a table.
namespace earful {

struct Paragraph {
    std::vector<const Transcript::Segment*> segments;  ///< At least one, all of one speaker.
    std::string text;                                  ///< On one line.

    const std::string& speaker() const { return segments.front()->speaker; }
    /// Its start, as in "00:04:07".
    std::string clock() const;
};

/// They point into `transcript`.
std::vector<Paragraph> paragraphs_of(const Transcript& transcript);

/// A line for each paragraph, with a blank one between.
std::string to_paragraphs(const Transcript& transcript);

/// The same, with each one's time before it.
std::string to_timed_paragraphs(const Transcript& transcript);
std::string to_markdown(const Transcript& transcript, const std::string& title);
/// A row for each segment, with times in milliseconds as openai-whisper writes them.
std::string to_tsv(const Transcript& transcript);

}  // namespace earful
