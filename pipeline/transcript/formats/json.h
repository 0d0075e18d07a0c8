#pragma once

#include <string>

#include "pipeline/transcript/events.h"

// Writes transcripts and live events as JSON. docs/formats.md gives the fields.
namespace earful {

inline constexpr int transcript_version = 1;
inline constexpr int segments_version = 1;
inline constexpr int events_version = 1;

struct Transcript;

/// One line, so several in a row are JSON Lines.
std::string to_json(const Transcript& transcript);

// Single values.
std::string json_string(const std::string& text);
std::string json_seconds(Samples position);

/// Empty for a Notice, which is for people.
std::string to_json(const LiveEvent& event);

}  // namespace earful
