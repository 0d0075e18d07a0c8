#pragma once

#include <span>
#include <string>
#include <string_view>

#include "pipeline/transcript/formats/presentation.h"

// The table of formats that every front end offers. A new format gets a row.
namespace earful {

/// A way to write a transcript.
struct TranscriptFormat {
    std::string_view name;  ///< Also the file's extension.
    std::string (*write)(const Transcript& transcript, const Presentation& presentation);
    bool can_be_joined;  ///< Whether several in a row are still readable.
    bool has_cues = false;
    bool is_text = true;  ///< If so, it is valid UTF-8.
    bool plays_sound = false;
};

std::span<const TranscriptFormat> transcript_formats();

/// The format of subtitles that a file's extension names, or null.
const TranscriptFormat* subtitle_format_of(const std::string& path);

/// Throws UsageError, listing the names.
const TranscriptFormat& find_transcript_format(std::string_view name);

}  // namespace earful
