#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "support/clock.h"

namespace earful {

/// What a recogniser can do.
struct Capabilities {
    Samples longest_clip = 0;
    std::vector<std::string> languages;  ///< Codes such as "en", sorted.
    /// If false, it writes whichever of its languages it hears, and can be neither told nor asked.
    bool takes_language = true;
    bool detects_language = false;
    bool translates = false;
    /// If false, a clip is one phrase, and its words have no times.
    bool times_words = false;
    /// Whether a clip that has grown costs little more than its new audio.
    bool grows_cheaply = false;
    bool takes_hints = false;
    bool searches_beams = false;
    std::size_t longest_prefix = 0;  ///< In tokens.
};

}  // namespace earful
