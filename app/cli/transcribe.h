#pragma once

#include <functional>
#include <string>

#include "app/cli/commands.h"
#include "pipeline/transcript/formats/presentation.h"

namespace earful::cli {

/// What another command does to each transcript before it is written.
struct Revision {
    std::string identity;  ///< Changes with anything that could change the result.
    std::function<void(Transcript&, Presentation&)> apply;  ///< May throw Error.
};

/// `name` is the command's. One never replaces the results of another.
ExitStatus run_transcription(const std::string& name, const TranscribeCommand& command,
                             Revision revision, const Invocation& context);

}  // namespace earful::cli
