#pragma once

#include <string>

#include "pipeline/transcript.h"

namespace earful {

/// Whether `text` opens as SubRip or WebVTT does.
bool looks_like_subtitles(std::string_view text);

/// A segment for each cue of SubRip or WebVTT, without its markup. `text` is valid UTF-8 with LF
/// line ends. Throws Error, naming `file` and the line.
Transcript parse_subtitles(std::string_view text, const std::string& file);

}  // namespace earful
