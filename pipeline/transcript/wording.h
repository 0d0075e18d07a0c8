#pragma once

#include <functional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "support/text_span.h"

// Words, for comparing text as it would be heard.
namespace earful {

struct PlainWord {
    TextSpan span;
    std::string form;  ///< See `bare_form`.
};

/// Runs of letters and digits in valid UTF-8, or single letters in scripts without spaces.
std::vector<PlainWord> plain_words(std::string_view text);
std::vector<std::string> plain_forms(std::span<const PlainWord> words);

/// Whether `form` is in a list of words, which has a space between each two.
bool is_among(std::string_view form, std::string_view list);

/// Whether it is one of English's function words or fillers.
bool is_common_word(const std::string& form);

/// Whether it is a sound of hesitation or assent, such as "um" or "mhm".
bool is_filler(const std::string& form);

/// Whether it is an English word that figures or their signs can stand for.
bool is_number_word(const std::string& form);

/// Without the differences of spelling that cannot be heard, as between Sara and Sarah.
std::string sound_of(const std::string& form);

/// Whether a word that is spelt so may be a name or a part of one: it has a capital, or its script
/// has none, and it is no common word, title or number, unless that is also a given name, such as
/// Will.
bool may_be_name(std::string_view spelling);

/// The words with a capital in `before` that may be names, and are nowhere in `after`. A name that
/// is a common word counts there only with its capital. Both are valid UTF-8. In scripts
/// without spaces, they are any few letters that are gone.
std::vector<std::string> names_taken_out(std::string_view before, std::string_view after);

/// The spellings of those that have a capital inside a sentence, or that come more than once,
/// never without it, and are the subject of a verb.
std::set<std::string_view> sure_names_in(std::string_view text);

/// Where a redaction has left one of its usual labels, such as "[PERSON 2]".
std::vector<TextSpan> redaction_labels_in(std::string_view text);
/// With spaces in their place.
std::string without_redaction_labels(std::string text);

/// Whether it is all in capitals, or has no sentences, as in broadcast and automatic captions.
bool lacks_telling_capitals(std::string_view text);

/// With a capital on each word that is not common and that `is_name`, which is asked in lower
/// case. Every byte keeps its place.
std::string with_capitals(std::string_view text,
                          const std::function<bool(std::string_view)>& is_name);

}  // namespace earful
