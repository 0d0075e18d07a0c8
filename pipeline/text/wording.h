#pragma once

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

/// Whether it is one of English's function words or fillers.
bool is_common_word(const std::string& form);

}  // namespace earful
