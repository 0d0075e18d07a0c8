#pragma once

#include <span>
#include <string>
#include <vector>

#include "pipeline/speakers/options.h"

// The value of --speakers, which may be left out.
namespace earful::cli {

/// Reads "auto", "3" or "2-5". Throws UsageError.
void parse_speaker_count(const std::string& text, SpeakerOptions& options);

/// Gives a bare --speakers its value, so that a file's name after it is not taken for that.
std::vector<const char*> with_speaker_counts(std::span<const char* const> typed);

}  // namespace earful::cli
