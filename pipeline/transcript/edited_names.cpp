#include "pipeline/transcript/edited_names.h"

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <tuple>

#include "pipeline/transcript/wording.h"
#include "support/common_subsequence.h"
#include "support/pattern.h"
#include "support/text.h"

namespace earful {
namespace {

/// The forms that have no capital somewhere.
std::set<std::string_view> uncapitalised_in(std::span<const PlainWord> words,
                                            std::string_view text) {
    std::set<std::string_view> forms;
    for (const PlainWord& word : words) {
        if (!forms.contains(word.form) && !may_be_name(word.span.in(text))) forms.insert(word.form);
    }
    return forms;
}

/// The `old` words of `before` in whose place there is `now` a name, or "he" or "she". That makes
/// them names too, though a recogniser may have given them no capital, or only that of a sentence's
/// start.
std::vector<PlainWord> words_exchanged_for_names(std::string_view before,
                                                 std::span<const PlainWord> old,
                                                 std::span<const PlainWord> now,
                                                 const std::set<std::string_view>& ordinary) {
    static const Pattern cased(R"(\A[\p{Lu}\p{Ll}])");
    constexpr std::size_t longest_name = 3;  // In words.
    const auto is_pseudonym = [&](const PlainWord& word) {
        return !ordinary.contains(word.form) || is_among(word.form, "he she");
    };
    std::vector<Match> kept = common_subsequence(plain_forms(old), plain_forms(now));
    kept.push_back({old.size(), now.size()});
    std::vector<PlainWord> exchanged;
    for (Match from; const Match to : kept) {
        const auto gone = old.first(to.before).subspan(from.before);
        const auto added = now.first(to.after).subspan(from.after);
        from = {to.before + 1, to.after + 1};
        if (std::max(gone.size(), added.size()) > longest_name ||
            std::ranges::none_of(added, is_pseudonym))
            continue;
        std::ranges::copy_if(gone, std::back_inserter(exchanged), [&](const PlainWord& word) {
            const std::string_view spelling = word.span.in(before);
            return cased.is_in(spelling) && may_be_name(capitalised(spelling));
        });
    }
    return exchanged;
}

}  // namespace

std::vector<std::string> names_edited_out(std::string_view before, std::string_view after) {
    std::vector<std::string> names = names_taken_out(before, after);
    if (before == after) return names;
    const std::vector<PlainWord> now = plain_words(after);
    std::set<std::string> known;
    for (const PlainWord& word : now) known.insert(word.form);
    for (const std::string& name : names) known.insert(bare_form(name));
    for (const auto& [span, form] : words_exchanged_for_names(before, plain_words(before), now,
                                                              uncapitalised_in(now, after))) {
        if (!is_common_word(form) && known.insert(form).second)
            names.push_back(capitalised(span.in(before)));
    }
    return names;
}

std::vector<std::string> names_made_rarer(std::string_view before, std::string_view after) {
    std::vector<std::string> names;
    if (before == after) return names;
    std::map<std::string_view, int> lost;
    for (const std::string_view name : sure_names_in(before)) lost[name] = 0;
    const std::vector<PlainWord> old = plain_words(before);
    const std::vector<PlainWord> now = plain_words(after);
    std::map<std::string, int> lost_in_any_case;
    for (const auto& [text, words, change] : {std::tuple{before, &old, 1}, {after, &now, -1}}) {
        for (const PlainWord& word : *words) {
            if (const auto name = lost.find(word.span.in(text)); name != lost.end())
                name->second += change;
            lost_in_any_case[word.form] += change;
        }
    }
    for (const auto& [name, count] : lost) {
        const std::string form = bare_form(name);
        if (count > 0 && (lost_in_any_case[form] > 0 || is_common_word(form)))
            names.emplace_back(name);
    }
    // An ordinary word may have been misheard for the name, and is then rightly left elsewhere.
    const std::set<std::string_view> ordinary = uncapitalised_in(now, after);
    for (const auto& [span, form] : words_exchanged_for_names(before, old, now, ordinary)) {
        const std::string name = capitalised(span.in(before));
        if (lost_in_any_case[form] > 0 && !ordinary.contains(form) &&
            std::ranges::count(names, name) == 0)
            names.push_back(name);
    }
    return names;
}

}  // namespace earful
