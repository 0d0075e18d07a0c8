#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "pipeline/transcript/events.h"

namespace earful {

/// By its first line.
bool looks_like_events(std::string_view text, const std::string& file);

/// Those of a live session's JSON lines that make its transcript. Throws Error.
std::vector<LiveEvent> parse_events(std::string_view text, const std::string& file);

}  // namespace earful
