#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Small functions on UTF-8 text.
namespace earful {

/// `bytes` with each invalid sequence replaced by U+FFFD.
std::string valid_utf8(std::string_view bytes);

/// Valid UTF-8 with control characters as spaces: safe on one line of a terminal or a subtitle.
std::string single_line(std::string_view bytes);

/// Valid UTF-8 with U+FFFD for each control character but tabs and line ends: text that cannot
/// drive a terminal.
std::string without_commands(std::string_view bytes);

/// Valid UTF-8 `text` without a terminal's colour codes, which some programs leave in their
/// transcripts.
std::string without_colours(std::string_view text);

/// The longest start of valid UTF-8 `text` that fits in so many columns of a terminal.
std::string_view clip_to_columns(std::string_view text, std::size_t columns);

/// Valid UTF-8 `text` on one line, with accents composed and spaces of every kind made plain.
std::string normalised(std::string_view text);

/// How many columns of a terminal valid UTF-8 `text` takes.
std::size_t columns_of(std::string_view text);

/// U+FFFD stands for a number that is no character, or is zero.
std::string utf8_of(char32_t point);

/// Only the letters, marks and digits, case-folded: what is left of a word when it is only heard.
std::string spoken_form(std::string_view text);
/// The same without accents, which a recogniser may or may not give a name.
std::string bare_form(std::string_view text);

/// Valid UTF-8 `word` as it starts a sentence. One with a capital, such as "iPhone", stays as it
/// is.
std::string capitalised(std::string_view word);

/// Whether `text` starts with a letter of a script that is written without spaces between words.
bool starts_unspaced(std::string_view text);

/// Valid UTF-8 `text`, a code point at a time.
std::vector<std::string_view> characters_of(std::string_view text);

bool is_hiragana(std::string_view character);
bool is_ideograph(std::string_view character);
/// Marks, such as accents that stand apart, are neither.
bool is_letter_or_digit(std::string_view character);

/// Whether `text` ends with a full stop, a question mark or the like, before any closing quotes.
/// Titles such as "Dr." and initials do not count.
bool ends_sentence(std::string_view text);
/// Whether it ends with a comma, a colon, a dash or the like.
bool ends_clause(std::string_view text);

/// Valid UTF-8 `text` in pieces that a line may break between: before a space, and in scripts
/// without spaces, before a letter. Punctuation stays with its word.
std::vector<std::string_view> split_into_words(std::string_view text);

/// Without ASCII white space at either end.
std::string_view trim(std::string_view text);
/// As a trimmed single line, but for one leading space, which parts it from the text before.
std::string as_continuation(std::string_view bytes);

std::string ascii_lowercase(std::string_view text);

/// In lower case, with its dot.
inline std::string extension_of_file(const std::filesystem::path& path) {
    return ascii_lowercase(path.extension().string());
}

/// The non-empty parts between separators.
std::vector<std::string> split(std::string_view text, char separator);

std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// "4:07" or "1:04:07", and with two decimals "4:07.25".
std::string clock_text(double seconds, int decimals = 0);

/// The variable's value, unless it is unset or empty.
std::optional<std::string> environment(const char* name);

}  // namespace earful
