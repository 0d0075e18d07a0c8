#pragma once

#include <string>

#include "pipeline/live/events.h"

namespace earful {

inline constexpr int transcript_version = 1;
inline constexpr int segments_version = 1;
inline constexpr int events_version = 1;

struct Segmentation;
struct Transcript;

// Each is one line, so several in a row are JSON Lines.
std::string to_json(const Transcript& transcript);
std::string to_json(const Segmentation& segmentation);

/// Empty for a Notice, which is for people.
std::string to_json(const LiveEvent& event);

}  // namespace earful
