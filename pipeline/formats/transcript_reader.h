#pragma once

#include <string>

#include "pipeline/transcript.h"

namespace earful {

/// Reads a transcript's JSON, or the events of a live session, from a file or from standard input
/// for "-". Throws Error, naming what is wrong and where.
Transcript read_transcript(const std::string& path);

}  // namespace earful
