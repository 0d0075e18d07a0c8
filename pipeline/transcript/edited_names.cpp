#include "pipeline/transcript/edited_names.h"

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "pipeline/transcript/wording.h"
#include "support/common_subsequence.h"
#include "support/pattern.h"
#include "support/text.h"

namespace earful {
namespace {

/// What was said, and then any speakers' names.
class Version {
public:
    Version(std::string_view said, std::string_view labels)
        : said_size_(said.size()),
          text_(std::string(said) + ' ' + std::string(labels)),
          words_(plain_words(text_)) {}

    std::string_view text() const { return text_; }
    std::string_view said() const { return text().substr(0, said_size_); }
    std::span<const PlainWord> words() const { return words_; }
    std::string_view spelling_of(const PlainWord& word) const { return word.span.in(text_); }
    bool is_said(const PlainWord& word) const { return word.span.from < said_size_; }

private:
    std::size_t said_size_;
    std::string text_;
    std::vector<PlainWord> words_;
};

/// Whether `text` is only what people type in a name's place, such as "[name]", "X" or "***".
bool is_mask(std::string_view text) {
    static const Pattern mask(
        R"(\A[^\p{L}\p{N}]*?(?:[*_#█]{3,}+|(?![AIO])\p{Lu}|[xX]{2,}+)"
        R"(|[\[(<](?i:name|person|redacted|removed|anon\w*+|place|city|town|company)\b[^\[\]]{0,20}))"
        R"([^\p{L}\p{N}]*+\z)");
    return mask.is_in(text);
}

class Comparison {
public:
    Comparison(Version before, Version after)
        : before_(std::move(before)), after_(std::move(after)) {
        for (const PlainWord& word : after_.words()) {
            if (!ordinary_.contains(word.form) && !may_be_name(after_.spelling_of(word)))
                ordinary_.insert(word.form);
        }
        find_exchanged_words();
        for (const PlainWord& word : before_.words()) count(before_, word, 1);
        for (const PlainWord& word : after_.words()) count(after_, word, -1);
    }

    std::vector<std::string> gone() const {
        std::vector<std::string> names = names_taken_out(before_.text(), after_.text());
        std::set<std::string> known;
        for (const PlainWord& word : after_.words()) known.insert(word.form);
        for (const std::string& name : names) known.insert(bare_form(name));
        for (const PlainWord& word : exchanged_) {
            if (!is_common_word(word.form) && known.insert(word.form).second)
                names.push_back(capitalised(before_.spelling_of(word)));
        }
        return names;
    }

    std::vector<std::string> new_names() const {
        return names_taken_out(after_.said(), before_.text());
    }

    /// An ordinary word may have been misheard for the name, and is then rightly left elsewhere. So
    /// it counts only `with_ordinary_words`, and if it had a capital.
    std::vector<std::string> rarer(bool with_ordinary_words) const {
        std::vector<std::string> names;
        for (const std::string_view name : sure_names_in(before_.said())) {
            const std::string form = bare_form(name);
            if (lost_.at(std::string(name)) > 0 &&
                (lost_in_any_case_.at(form) > 0 || is_common_word(form)))
                names.emplace_back(name);
        }
        std::vector<std::string> others;
        for (const PlainWord& word : exchanged_) {
            const std::string_view spelling = before_.spelling_of(word);
            if (before_.is_said(word) && lost_in_any_case_.at(word.form) > 0 &&
                (!ordinary_.contains(word.form) || (with_ordinary_words && may_be_name(spelling))))
                others.push_back(capitalised(spelling));
        }
        add_names(std::move(others), names);
        return names;
    }

private:
    void count(const Version& version, const PlainWord& word, int change) {
        if (!version.is_said(word)) return;
        lost_[std::string(version.spelling_of(word))] += change;
        lost_in_any_case_[word.form] += change;
    }

    /// Whether a name, a mask, "he" or "she" is among the new words from `first` up to `end`.
    bool has_pseudonym(std::size_t first, std::size_t end) const {
        const auto words = after_.words();
        const TextSpan between{first > 0 ? words[first - 1].span.to : 0,
                               end < words.size() ? words[end].span.from : after_.text().size()};
        const auto is_one = [&](const PlainWord& word) {
            return !ordinary_.contains(word.form) || is_among(word.form, "he she");
        };
        return std::ranges::any_of(words.first(end).subspan(first), is_one) ||
               is_mask(between.in(after_.text()));
    }

    void find_exchanged_words() {
        static const Pattern cased(R"(\A[\p{Lu}\p{Ll}])");
        constexpr std::size_t longest_name = 3;  // In words.
        const auto could_be_name = [&](const PlainWord& word) {
            const std::string_view spelling = before_.spelling_of(word);
            return cased.is_in(spelling) && may_be_name(capitalised(spelling));
        };
        std::vector<Match> kept =
            common_subsequence(plain_forms(before_.words()), plain_forms(after_.words()));
        kept.push_back({before_.words().size(), after_.words().size()});
        for (Match from; const Match to : kept) {
            const auto old = before_.words().first(to.before).subspan(from.before);
            if (!old.empty() && std::max(old.size(), to.after - from.after) <= longest_name &&
                has_pseudonym(from.after, to.after))
                std::ranges::copy_if(old, std::back_inserter(exchanged_), could_be_name);
            from = {to.before + 1, to.after + 1};
        }
    }

    Version before_;
    Version after_;
    std::set<std::string> ordinary_;  ///< The forms that now have no capital somewhere.
    /// The old words in whose place there is a pseudonym. That makes them names too, though a
    /// recogniser may have given them no capital, or only that of a sentence's start.
    std::vector<PlainWord> exchanged_;
    std::map<std::string, int> lost_;  ///< By spelling, how many fewer are said.
    std::map<std::string, int> lost_in_any_case_;
};

}  // namespace

std::vector<std::string> names_edited_out(std::string_view before, std::string_view after) {
    if (before == after) return {};
    return Comparison({before, ""}, {after, ""}).gone();
}

std::vector<std::string> names_made_rarer(std::string_view before, std::string_view after) {
    if (before == after) return {};
    return Comparison({before, ""}, {after, ""}).rarer(false);
}

std::vector<std::string> names_in_lower_case(std::vector<std::string> names,
                                             std::string_view text) {
    if (names.empty()) return names;
    std::map<std::string, bool> has_capital;
    for (const auto& [span, form] : plain_words(text))
        has_capital[form] = has_capital[form] || may_be_name(span.in(text));
    std::erase_if(names, [&](const std::string& name) {
        const auto found = has_capital.find(bare_form(name));
        return found == has_capital.end() || found->second;
    });
    return names;
}

void find_names_edited(std::string_view said, std::string_view labels, Transcript& transcript) {
    const std::string text = valid_utf8(transcript.text());
    if ((trim(said).empty() || trim(said) == trim(text)) && labels.empty()) return;
    const std::string named = names_of_speakers_in(transcript);
    const Comparison comparison({said, labels}, {text, named});
    add_names(comparison.gone(), transcript.edited_out);
    add_names(comparison.new_names(), transcript.pseudonyms);
    add_names(comparison.rarer(false), transcript.made_rarer);
    add_names(names_in_lower_case(comparison.rarer(true), text + ' ' + named),
              transcript.left_as_twins);
}

void add_names(std::vector<std::string> names, std::vector<std::string>& to) {
    std::set<std::string> known(to.begin(), to.end());
    for (std::string& name : names) {
        if (known.insert(name).second) to.push_back(std::move(name));
    }
}

}  // namespace earful
