#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "pipeline/text/document.h"

namespace earful {

struct ScriptWord {
    std::string text;     ///< With the space before it, if there is one.
    std::string speaker;  ///< Empty if the text names none.
    bool starts_paragraph = false;
};

/// The words that are meant to be spoken: all but the times and the speakers' labels that start a
/// line, and a title that is only the name of its file or of the `recording`. Throws Error if there
/// are none.
std::vector<ScriptWord> script_of(const Document& document, Observer& observer,
                                  const std::filesystem::path& recording = {});

}  // namespace earful
