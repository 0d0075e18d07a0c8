#pragma once

#include <span>
#include <string>
#include <vector>

#include "support/common_subsequence.h"

// Finds which words of a text stand for which words that a recogniser heard.
namespace earful {

struct Spelling {
    std::string form;  ///< See `bare_form`.
    bool starts_sentence = false;
};

/// Written words (`before`) and heard ones (`after`) that are the same speech, however it is spelt.
struct Pairing {
    Match from;
    Match to;
};

/// In order. What lies between two is on one side only. Time and memory grow with the texts'
/// length.
std::vector<Pairing> pair_words(std::span<const Spelling> written, std::span<const Spelling> heard);

}  // namespace earful
