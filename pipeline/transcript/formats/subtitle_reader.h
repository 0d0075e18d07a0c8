#pragma once

#include <string>

#include "pipeline/transcript/transcript.h"
#include "support/observer.h"

// Reads SRT and WebVTT.
namespace earful {

/// Whether `text` opens as SubRip or WebVTT does.
bool looks_like_subtitles(std::string_view text);

/// What was said in SubRip or WebVTT, with the times of its cues. `text` is valid UTF-8 with LF
/// line ends. Throws Error, naming `file` and the line.
Transcript parse_subtitles(std::string_view text, const std::string& file, Observer& observer);

}  // namespace earful
