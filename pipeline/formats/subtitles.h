#pragma once

#include <string>

#include "pipeline/transcript.h"

namespace earful {

/// SubRip, with a cue for each segment.
std::string to_srt(const Transcript& transcript);

}  // namespace earful
