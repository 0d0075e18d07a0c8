#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "support/word.h"

// Whisper writes Mandarin in either script, and may change between one clip and the next.
namespace earful {

enum class ChineseScript : std::uint8_t { simplified, traditional };

/// Traditional for "zh-TW", "zh-HK", "zh-MO" or "zh-Hant" among the languages that a user typed.
ChineseScript script_asked_in(const std::string& typed);

/// Rewrites the words that are in Mandarin, by their author or else by `language`. Their tokens
/// stay as they are. Throws Error if OpenCC's tables are missing.
void write_in(ChineseScript script, std::span<Word> words, const std::string& language);

}  // namespace earful
