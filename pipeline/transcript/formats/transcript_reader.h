#pragma once

#include <string>

#include "pipeline/transcript/events.h"
#include "pipeline/transcript/transcript.h"
#include "support/observer.h"

// Reads transcripts and live events from JSON.
namespace earful {

inline constexpr std::uint64_t largest_transcript_file = 512U << 20U;  // About 500 hours of words.

/// Reads a transcript's JSON, ours or that of Whisper's programs, or the events of a live session,
/// from a file or from standard input for "-". Throws Error, naming what is wrong and where.
Transcript read_transcript(const std::string& path);
/// Those of a live session's JSON lines that make its transcript. Throws Error.
std::vector<LiveEvent> parse_events(std::string_view text, const std::string& file);

/// As `read_transcript`, for the content of `file`. It tells of any words that disagree with the
/// segments' texts.
Transcript parse_transcript(std::string_view text, const std::string& file, Observer& observer);

}  // namespace earful
