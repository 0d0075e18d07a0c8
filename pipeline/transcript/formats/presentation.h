#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "pipeline/transcript/formats/cues.h"
#include "support/cancellation.h"

namespace earful {

/// What a format may need besides the transcript.
struct Presentation {
    CueLimits cues{};
    std::string title = "Transcript";
    /// Files that start together, for a page to play. With none, the page asks for one.
    std::vector<std::filesystem::path> recordings{};
    const Cancellation* cancellation = &Cancellation::never();
    /// Otherwise a page is silent at each redaction's label, for it may have been given the
    /// original.
    bool is_sound_redacted = false;
    std::vector<Interval> silences{};  ///< Where else it is silent. In order, and apart.
};

}  // namespace earful
