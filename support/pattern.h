#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "support/text_span.h"

struct pcre2_real_code_8;

namespace earful {

/// One of our own regular expressions, in PCRE2's syntax, over valid UTF-8. Immutable.
class Pattern {
public:
    explicit Pattern(std::string_view expression);

    /// From the left, without overlaps, up to the first empty match.
    std::vector<TextSpan> find_all(std::string_view text) const;
    bool is_in(std::string_view text) const { return !find_all(text).empty(); }

    /// `text` with `replace(match)` in place of each match.
    template <class Replace>
    std::string replaced(std::string_view text, const Replace& replace) const {
        std::string result;
        std::size_t done = 0;
        for (const TextSpan span : find_all(text)) {
            result += TextSpan{std::exchange(done, span.to), span.from}.in(text);
            result += replace(span.in(text));
        }
        return result += text.substr(done);
    }

private:
    std::shared_ptr<pcre2_real_code_8> code_;
};

}  // namespace earful
