#pragma once

#include <map>
#include <string>
#include <string_view>

#include "pipeline/transcript/transcript.h"

// For a model that does not say which language it wrote. 25 European languages are told apart, by
// their commonest words and their own letters.
namespace earful {

/// For each language, the words that speak for it, less those that it cannot spell.
std::map<std::string, int> written_evidence(std::string_view text);

/// Empty unless one language leads by `margin` words or more.
std::string written_language(std::string_view text, int margin);

/// Of its commonest words, those that no other of these languages has.
std::size_t count_english_words(std::string_view text);

/// Whether English leads clearly, even if the text is short.
bool is_plainly_english(std::string_view text);

/// Gives each segment without a language the whole transcript's, unless it is clearly in another.
void fill_in_languages(Transcript& transcript);

}  // namespace earful
