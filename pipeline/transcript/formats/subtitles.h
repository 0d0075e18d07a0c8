#pragma once

#include <string>

#include "pipeline/transcript/formats/cues.h"

// Writes SRT and WebVTT.
namespace earful {

std::string to_srt(const Transcript& transcript, const CueLimits& limits);
std::string to_vtt(const Transcript& transcript, const CueLimits& limits);

}  // namespace earful
