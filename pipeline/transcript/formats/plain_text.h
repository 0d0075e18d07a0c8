#pragma once

#include <string>

#include "pipeline/transcript/transcript.h"

// Writes a transcript as paragraphs, or as a table.
namespace earful {

/// A line for each paragraph, with a blank one between.
std::string to_paragraphs(const Transcript& transcript);

/// A row for each segment, with times in milliseconds as openai-whisper writes them.
std::string to_tsv(const Transcript& transcript);

}  // namespace earful
