#pragma once

#include <span>

#include "pipeline/text/script.h"
#include "pipeline/transcript/transcript.h"

namespace earful {

/// `heard` with the script's words in place of its own. Words that nobody speaks are listed apart,
/// and speech that the script lacks becomes gaps. Throws Error, naming the script's `file`, if the
/// two have little in common.
Transcript aligned(std::span<const ScriptWord> script, const std::string& file,
                   const Transcript& heard, Observer& observer = Observer::nobody());

}  // namespace earful
