#pragma once

#include <string_view>
#include <vector>

#include "models/tokenizers/byte_level_vocabulary.h"

namespace earful {

/// Tokenises valid UTF-8 as GPT-2 does, for a vocabulary whose ids are in the order of its merges.
/// Text never becomes a control token. Each call indexes the whole vocabulary.
std::vector<Token> encode_byte_pairs(std::string_view text, const ByteLevelVocabulary& vocabulary);

}  // namespace earful
