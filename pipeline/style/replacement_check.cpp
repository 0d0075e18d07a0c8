#include "pipeline/style/replacement_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "pipeline/transcript/unspaced_names.h"
#include "pipeline/transcript/wording.h"
#include "support/text.h"

namespace earful {
namespace {

constexpr std::size_t most_replacements_checked = 10;
constexpr const char* found_mark = "[FOUND-HERE]";  // No sentence's start changes it.

}  // namespace

std::vector<Replacement> replacements_of_names(std::vector<Replacement> replacements) {
    std::erase_if(replacements,
                  [](const Replacement& one) { return names_taken_out(one.from, one.to).empty(); });
    return replacements;
}

std::vector<std::string> names_replaced_in(const Transcript& transcript,
                                           const std::vector<Replacement>& replacements) {
    if (replacements.empty()) return {};
    const std::string text = text_and_speakers(transcript);
    std::set<std::string> written;
    for (PlainWord& word : plain_words(text)) written.insert(std::move(word.form));
    std::string replaced;
    for (const auto& [from, to] : replacements) {
        // A list may have thousands of replacements, of which few were made.
        const auto is_written = [&](const PlainWord& word) { return written.contains(word.form); };
        if (!std::ranges::all_of(plain_words(valid_utf8(to)), is_written)) continue;
        const std::string typed = valid_utf8(from);
        for (const PlainWord& word : plain_words(typed))
            replaced += ' ' + capitalised(word.span.in(typed));
        for (const TextSpan run : unspaced_runs(typed)) (replaced += ' ') += run.in(typed);
    }
    return names_taken_out(replaced, text);
}

ReplacementCheck::ReplacementCheck(Style style, const std::vector<Replacement>& replacements) {
    if (replacements.size() > most_replacements_checked) return;
    // Each alone, or a longer one would hide it.
    for (const Replacement& one : replacements)
        sought_.push_back({one.from, Restyler(style, {{one.from, found_mark}})});
}

ReplacementCheck ReplacementCheck::for_live(Style style,
                                            const std::vector<Replacement>& replacements) {
    ReplacementCheck check(style, replacements_of_names(replacements));
    if (check.sought_.empty()) return check;
    std::string replaced;
    std::string settled;  // What a replacement writes, or takes alone.
    for (const auto& [from, to] : replacements) {
        (plain_words(from).size() > 1 ? replaced : settled) += ' ' + from;
        settled += ' ' + to;
    }
    for (const std::string& part : names_taken_out(replaced, settled)) {
        std::vector<Replacement> all = replacements;
        all.push_back({part, found_mark});
        check.parts_.push_back({part, Restyler(style, std::move(all))});
    }
    return check;
}

void ReplacementCheck::look_in(const std::vector<Word>& words, bool is_last) {
    const auto is_found = [&](Sought& one) {
        return text_of(one.marker.push(words, is_last)).find(found_mark) != std::string::npos;
    };
    std::erase_if(sought_, is_found);
    std::erase_if(parts_, [&](Sought& one) {
        if (!is_found(one)) return false;
        parts_found_.push_back(one.words);
        return true;
    });
}

void ReplacementCheck::look_in(const std::string& text) {
    std::erase_if(sought_, [&](const Sought& one) {
        return restyled(text, one.marker).find(found_mark) != std::string::npos;
    });
}

void ReplacementCheck::warn(const std::string& source, Observer& observer) const {
    for (const Sought& one : sought_)
        observer.warning(
            fmt::format(R"(the text of {} has no "{}" to replace)", source, one.words));
    for (const std::string& part : parts_found_)
        observer.warning(
            fmt::format(R"("{}" is still in the text, alone; replace that too)", part));
}

}  // namespace earful
