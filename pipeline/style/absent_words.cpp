#include "pipeline/style/absent_words.h"

#include <fmt/format.h>

#include "pipeline/transcript/wording.h"

namespace earful {
namespace {

constexpr std::size_t most_replacements_checked = 10;
constexpr const char* found_mark = "[FOUND-HERE]";  // No sentence's start changes it.

}  // namespace

AbsentWords::AbsentWords(Style style, const std::vector<Replacement>& replacements) {
    if (replacements.size() > most_replacements_checked) return;
    // Each alone, or a longer one would hide it.
    for (const Replacement& one : replacements)
        sought_.push_back({one.from, Restyler(style, {{one.from, found_mark}})});
}

AbsentWords AbsentWords::among_names(Style style, std::vector<Replacement> replacements) {
    std::erase_if(replacements,
                  [](const Replacement& one) { return names_taken_out(one.from, one.to).empty(); });
    return {style, replacements};
}

void AbsentWords::look_in(const std::vector<Word>& words, bool is_last) {
    std::erase_if(sought_, [&](Sought& one) {
        return text_of(one.marker.push(words, is_last)).find(found_mark) != std::string::npos;
    });
}

void AbsentWords::look_in(const std::string& text) {
    std::erase_if(sought_, [&](const Sought& one) {
        return restyled(text, one.marker).find(found_mark) != std::string::npos;
    });
}

void AbsentWords::warn(const std::string& source, Observer& observer) const {
    for (const Sought& one : sought_)
        observer.warning(
            fmt::format(R"(the text of {} has no "{}" to replace)", source, one.words));
}

}  // namespace earful
