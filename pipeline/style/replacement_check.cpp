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

ReplacementCheck::ReplacementCheck(Style style, const std::vector<Replacement>& replacements,
                                   Expected expected) {
    seek_returning_names(style, replacements);
    const std::vector<Replacement> checked =
        expected == Expected::all ? replacements : replacements_of_names(replacements);
    if (checked.size() > most_replacements_checked) return;
    // Each alone, or a longer one would hide it.
    for (const Replacement& one : checked)
        expected_.push_back({Restyler(style, {{one.from, found_mark}}), one.from});
}

void ReplacementCheck::seek_returning_names(Style style,
                                            const std::vector<Replacement>& replacements) {
    if (replacements.size() < 2) return;
    const Restyler all(Style::verbatim, replacements);
    for (const auto& [from, to] : replacements) {
        const std::string again = restyled(to, all);
        const bool is_swap = spoken_form(again) == spoken_form(from);
        if (again == to || is_swap) continue;
        const std::vector<std::string> names = names_taken_out(valid_utf8(to), valid_utf8(again));
        if (names.empty()) continue;
        faults_.push_back(
            {Restyler(style, {{from, found_mark}}),
             fmt::format(R"("{0}" is still in the text, since "{1}" becomes "{2}" and is not )"
                         R"(replaced again; if they are one person, replace "{1}" with "{3}")",
                         names.front(), from, to, trim(again))});
        if (faults_.size() == most_replacements_checked) return;
    }
}

ReplacementCheck ReplacementCheck::for_live(Style style,
                                            const std::vector<Replacement>& replacements) {
    ReplacementCheck check(style, replacements, Expected::names);
    if (check.expected_.empty()) return check;
    std::string replaced;
    std::string settled;  // What a replacement writes, or takes alone.
    for (const auto& [from, to] : replacements) {
        (plain_words(from).size() > 1 ? replaced : settled) += ' ' + from;
        settled += ' ' + to;
    }
    for (const std::string& part : names_taken_out(replaced, settled)) {
        std::vector<Replacement> all = replacements;
        all.push_back({part, found_mark});
        check.faults_.push_back(
            {Restyler(style, std::move(all)),
             fmt::format(R"("{}" is still in the text, alone; replace that too)", part)});
    }
    return check;
}

void ReplacementCheck::look_with(const std::function<std::string(Restyler&)>& marked) {
    const auto is_found = [&](auto& one) {
        return marked(one.marker).find(found_mark) != std::string::npos;
    };
    std::erase_if(expected_, is_found);
    std::erase_if(faults_, [&](Fault& one) {
        if (!is_found(one)) return false;
        warnings_.push_back(one.warning);
        return true;
    });
}

void ReplacementCheck::look_in(const std::vector<Word>& words, bool is_last) {
    look_with([&](Restyler& marker) { return text_of(marker.push(words, is_last)); });
}

void ReplacementCheck::look_in(const std::string& text) {
    look_with([&](const Restyler& marker) { return restyled(text, marker); });
}

void ReplacementCheck::warn(const std::string& source, Observer& observer) const {
    for (const Sought& one : expected_)
        observer.warning(
            fmt::format(R"(the text of {} has no "{}" to replace)", source, one.words));
    for (const std::string& warning : warnings_) observer.warning(warning);
}

}  // namespace earful
