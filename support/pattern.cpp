#include "support/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "support/error.h"

namespace earful {

Pattern::Pattern(std::string_view expression) {
    int error = 0;
    PCRE2_SIZE place = 0;
    code_ = {pcre2_compile(reinterpret_cast<PCRE2_SPTR>(expression.data()), expression.size(),
                           PCRE2_UTF | PCRE2_UCP, &error, &place, nullptr),
             pcre2_code_free};
    if (!code_) throw std::logic_error(fmt::format("bad pattern at {} of {}", place, expression));
}

std::vector<TextSpan> Pattern::find_all(std::string_view text) const {
    const std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)> match(
        pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
    std::vector<TextSpan> spans;
    for (std::size_t done = 0; done < text.size(); done = spans.back().to) {
        const int result = pcre2_match(code_.get(), reinterpret_cast<PCRE2_SPTR>(text.data()),
                                       text.size(), done, PCRE2_NO_UTF_CHECK, match.get(), nullptr);
        if (result == PCRE2_ERROR_NOMATCH) break;
        if (result < 0)
            fail("the text after byte {} is too tangled to search; check that it is a transcript",
                 done);
        const PCRE2_SIZE* ends = pcre2_get_ovector_pointer(match.get());
        if (ends[0] == ends[1]) break;
        spans.push_back({ends[0], ends[1]});
    }
    return spans;
}

}  // namespace earful
