#pragma once

#include "pipeline/align/pairing.h"
#include "pipeline/text/script.h"

// A script as it was performed, which is what can be paired with speech from start to end.
namespace earful {

struct Performance {
    /// Something in brackets that nobody says, such as "(pause)".
    struct Direction {
        std::size_t before = 0;  ///< An index of the heard words, or their count.
        std::string text;
    };

    /// In the order of speaking, and with words whole that a line's end had parted.
    std::vector<ScriptWord> words;
    std::vector<Direction> directions;
    std::size_t moves =
        0;  ///< How often the speech goes back to an earlier sentence of the script.
};

std::vector<Spelling> spellings_of(std::span<const ScriptWord> words);

Performance as_performed(std::span<const ScriptWord> script, std::span<const ScriptWord> heard);

}  // namespace earful
