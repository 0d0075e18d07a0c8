#include "pipeline/transcript/wording.h"

#include <algorithm>
#include <map>
#include <set>

#include "pipeline/transcript/unspaced_names.h"
#include "support/pattern.h"
#include "support/text.h"

namespace earful {
namespace {

constexpr std::string_view titles = "dr mr mrs ms mx prof";

/// Whether a capital on `word` cannot be that of a sentence's start.
bool is_inside_sentence(const PlainWord& previous, const PlainWord& word, std::string_view text) {
    static const Pattern space(R"(\A(?:[,;]?\h\(?|\h["“‘&]\h?|[-/'’])\z)");
    static const Pattern initial(R"(\A(?!I)\p{Lu}\z)");
    const std::string_view between = TextSpan{previous.span.to, word.span.from}.in(text);
    if (between == ". " || between == ".")
        return is_among(previous.form, titles) || initial.is_in(previous.span.in(text)) ||
               is_among(previous.form, "capt col fr gen gov hon lt mme rev sen sgt sr sra st");
    // A time may stand before a sentence.
    const bool is_figure =
        !previous.form.empty() && previous.form.back() >= '0' && previous.form.back() <= '9';
    return is_figure ? between == ", " : space.is_in(between);
}

/// Whether an English verb follows, as it does a name that opens a sentence.
bool is_subject(const PlainWord& word, const PlainWord& next, std::string_view text) {
    static const Pattern no_name(
        R"(\A(?:(?:every|some|no|any)(?:one|body|thing)|people|things|others|both|most|many|none|let|each|\w+ing)\z)");
    static const Pattern verb(
        R"(\A(?:['’]s| (?:\p{Ll}{2,}ed|is|was|has|had|does|did|will|would|can|could|said|says|told|tells)"
        R"(|came|comes|went|goes|left|got|gave|took|made|knew|knows|thought|thinks|saw|met|wrote|ran)"
        R"(|kept|found|felt|paid|sent|spoke|works|lives|wants|likes|(?:is|was|has|had|does|did)n))\z)");
    return verb.is_in(TextSpan{word.span.to, next.span.to}.in(text)) && !no_name.is_in(word.form);
}

}  // namespace

std::set<std::string_view> sure_names_in(std::string_view text) {
    static const Pattern cased(R"(\A\p{Lu}\p{L}*\p{Ll})");
    const std::vector<PlainWord> words = plain_words(text);
    std::set<std::string_view> names;
    std::map<std::string_view, std::string_view> subjects;  // Their spellings, by form.
    for (std::size_t index = 0; index < words.size(); ++index) {
        const std::string_view spelling = words[index].span.in(text);
        if (names.contains(spelling) || !cased.is_in(spelling) || !may_be_name(spelling)) continue;
        if (index > 0 && is_inside_sentence(words[index - 1], words[index], text)) {
            names.insert(spelling);
        } else if (index + 1 < words.size() && is_subject(words[index], words[index + 1], text)) {
            subjects.emplace(words[index].form, spelling);
        }
    }
    std::set<std::string_view> seen;
    std::set<std::string_view> repeated;
    for (const auto& [span, form] : words) {
        const auto subject = subjects.find(form);
        if (subject == subjects.end()) continue;
        if (span.in(text) != subject->second) subjects.erase(subject);
        if (!seen.insert(form).second) repeated.insert(form);
    }
    for (const auto& [form, spelling] : subjects) {
        if (repeated.contains(form)) names.insert(spelling);
    }
    return names;
}

std::vector<PlainWord> plain_words(std::string_view text) {
    static const Pattern word(
        R"((?=\p{L})[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]\p{M}*+|(?:(?![\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}])[\p{L}\p{M}\p{N}]){1,200}+)");
    std::vector<PlainWord> words;
    for (const TextSpan span : word.find_all(text))
        words.push_back({span, bare_form(span.in(text))});
    return words;
}

std::vector<std::string> plain_forms(std::span<const PlainWord> words) {
    std::vector<std::string> forms;
    forms.reserve(words.size());
    for (const PlainWord& word : words) forms.push_back(word.form);
    return forms;
}

bool is_among(std::string_view form, std::string_view list) {
    if (form.empty()) return false;
    for (auto at = list.find(form); at != std::string_view::npos; at = list.find(form, at + 1)) {
        const std::size_t end = at + form.size();
        if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' '))
            return true;
    }
    return false;
}

bool is_common_word(const std::string& form) {
    static const std::set<std::string> common = [] {
        const auto words = split(
            "a about all also am an and any are as at be been being but by can could d did do does "
            "for from had "
            "has have he her here him his how i if in into is it its just ll m may me might my no "
            "not of oh ok "
            "okay on or our re s she should so some t than that the their them then there these "
            "they this those "
            "to uh um us ve was we were what when where which who whom whose why will with would "
            "yeah yes you your",
            ' ');
        return std::set(words.begin(), words.end());
    }();
    return common.contains(form);
}

bool is_filler(const std::string& form) {
    static const Pattern filler("^(?:u+[hm]+|[aeo]h+|erm?|m*h*m+|huh|yeah|yep|ok|okay)$");
    return filler.is_in(form);
}

bool is_number_word(const std::string& form) {
    static const Pattern number(
        "^(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|first|second|"
        "third|"
        "(?:twen|thir|four|for|fif|six|seven|eigh|nine?|ten|eleven|twelf)(?:teen(?:th)?|ty|ties|"
        "tieth|th)|"
        "hundred|thousand|[mb]illion|half|quarter|point|plus|double|percent|dollar|euro|pound|cent)"
        "s?$");
    return number.is_in(form);
}

std::string sound_of(const std::string& form) {
    static const Pattern unheard(R"((\p{L})(?=\1)|(?<=[aeiouy])h(?![aeiouy])|c(?=k))");
    std::string sound = unheard.replaced(form, [](auto) { return ""; });
    std::ranges::replace(sound, 'y', 'i');
    return sound;
}

bool may_be_name(std::string_view spelling) {
    static const Pattern capital(R"(^[\p{Lu}\p{Lo}].)");
    if (!capital.is_in(spelling)) return false;
    const std::string form = bare_form(spelling);
    return is_among(spelling, "Can May Will") || !(is_common_word(form) || is_filler(form) ||
                                                   is_number_word(form) || is_among(form, titles));
}

std::vector<std::string> names_taken_out(std::string_view before, std::string_view after) {
    std::vector<std::string> names;
    if (before == after) return names;
    std::set<std::string> known;
    for (PlainWord& word : plain_words(after)) {
        if (!is_common_word(word.form) || may_be_name(word.span.in(after)))
            known.insert(std::move(word.form));
    }
    for (const auto& [span, form] : plain_words(before)) {
        if (known.contains(form) || !may_be_name(span.in(before))) continue;
        known.insert(form);
        names.emplace_back(span.in(before));
    }
    std::ranges::move(unspaced_changes(before, after).gone, std::back_inserter(names));
    return names;
}

std::vector<TextSpan> redaction_labels_in(std::string_view text) {
    static const Pattern label(
        R"(\[(?:REDACTED|PERSON|PEOPLE|NAME|ORGANI[SZ]ATION|ORG|PLACE|LOCATION|MISC|PHONE|EMAIL)(?: \d{1,6})?\])");
    return label.find_all(text);
}

std::string without_redaction_labels(std::string text) {
    for (const TextSpan label : redaction_labels_in(text))
        text.replace(label.from, label.to - label.from, label.to - label.from, ' ');
    return text;
}

bool lacks_telling_capitals(std::string_view text) {
    static const Pattern sentence(R"((?:^|[.?!]["”]?\s)\s*\p{Lu}(?:\p{Ll}|['’ ]\p{Ll}))");
    constexpr std::size_t most_bytes_a_sentence = 300;
    return text.size() > most_bytes_a_sentence * sentence.find_all(text).size();
}

std::string with_capitals(std::string_view text,
                          const std::function<bool(std::string_view)>& is_name) {
    static const Pattern word(R"((?<![\p{L}\p{N}'’])[A-Za-z]\p{L}*+)");
    const auto is_small = [](char letter) { return letter >= 'a' && letter <= 'z'; };
    const auto is_capital = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
    std::string restored =
        std::ranges::count_if(text, is_capital) > std::ranges::count_if(text, is_small)
            ? ascii_lowercase(text)
            : std::string(text);
    for (const TextSpan span : word.find_all(text)) {
        const std::string form(span.in(restored));
        if (is_small(form[0]) &&
            (form == "i" || (!is_common_word(form) && !is_filler(form) && is_name(form))))
            restored[span.from] = static_cast<char>(form[0] - 'a' + 'A');
    }
    return restored;
}

}  // namespace earful
