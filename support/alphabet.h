#pragma once

#include <string>
#include <string_view>

// The letters of the 25 European languages that Parakeet and Canary write. Text is valid UTF-8, and
// any text fits a language that is not one of those.
namespace earful {

/// Whether the language's own words can hold every letter of `text`.
bool has_only_letters_of(std::string_view text, const std::string& language);

/// The same, but any Latin letter will do for a language that is written in those, as in names.
bool is_in_script_of(std::string_view text, const std::string& language);

/// Whether a writer of the language could have written `text`. Every language borrows a few words
/// in Latin letters.
bool is_written_as(std::string_view text, const std::string& language);

}  // namespace earful
