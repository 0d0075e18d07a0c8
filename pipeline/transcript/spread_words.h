#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "support/word.h"

namespace earful {

/// `text` in pieces that a line may break between. They take their times and probabilities from
/// `timed` if those words spell the same text, and otherwise share `time` by their length.
std::vector<Word> spread_words(std::string_view text, Interval time,
                               std::span<const Word> timed = {});

}  // namespace earful
