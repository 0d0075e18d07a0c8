#include "pipeline/text/phrases.h"

#include <set>

#include "pipeline/text/names.h"
#include "pipeline/transcript/formats/captions.h"
#include "pipeline/transcript/wording.h"
#include "support/pattern.h"
#include "support/text.h"
#include "support/text_file.h"

namespace earful {
namespace {

/// Conversation analysts write laughter inside a word as in "Dia(h)ne".
bool is_breath_in(std::string_view text, const PlainWord& word) {
    return (word.form == "h" || word.form == "hh") &&
           text.substr(0, word.span.from).ends_with('(') &&
           text.substr(word.span.to).starts_with(')');
}

std::size_t next_spoken(std::string_view text, std::span<const PlainWord> words, std::size_t word) {
    return word + (word + 1 < words.size() && is_breath_in(text, words[word + 1]) ? 2 : 1);
}

/// Where a word starts, with a false start such as "Dia- " before "Diane".
std::size_t start_with_stutter(std::string_view text, std::span<const PlainWord> words,
                               std::size_t word) {
    static const Pattern broken_off(R"(^[-–—]{1,2} ?$)");
    if (word == 0) return words[word].span.from;
    const PlainWord& before = words[word - 1];
    const bool is_false_start =
        before.form.size() < words[word].form.size() && words[word].form.starts_with(before.form) &&
        broken_off.is_in(TextSpan{before.span.to, words[word].span.from}.in(text));
    return (is_false_start ? before : words[word]).span.from;
}

}  // namespace

std::string without_escapes(std::string_view text) {
    static const Pattern escape("%[[:xdigit:]]{2}");
    return unescaped(valid_utf8(escape.replaced(text, [](std::string_view one) {
        return static_cast<char>(std::stoi(std::string(one.substr(1)), nullptr, 16));
    })));
}

std::set<std::string> spellings_of(std::string_view phrase) {
    static const Pattern sign("(?i)[äöüø&]");
    static const Pattern spelt_out(R"((?i)(?<=\p{L}[aou])e(?=\p{L}{3})| and )");
    const std::string valid = valid_utf8(phrase);
    const auto spell_out = [](std::string_view one) {
        return one == "&" ? "and" : bare_form(one) + 'e';
    };
    return {bare_form(valid), bare_form(garbled(valid)), bare_form(sign.replaced(valid, spell_out)),
            bare_form(spelt_out.replaced(valid, [](auto) { return ""; }))};
}

std::vector<PlainWord> letters_and_figures(std::string_view text) {
    static const Pattern run(
        R"(\p{N}++|\p{Lu}+(?=\p{Lu}\p{Ll}{2})|(?:Ma?c)?\p{Lu}*+[^\p{N}\p{Lu}]*+)");
    std::vector<PlainWord> parts;
    for (PlainWord word : plain_words(text)) {
        // The n of "\ndiane" may be a code's, or in "\nancy" a name's. Parts can join again.
        const TextSpan letter{word.span.from, word.span.from + 1};
        if (letter.from > 0 && text[letter.from - 1] == '\\' && letter.to < word.span.to &&
            std::string_view("nrth").find(text[letter.from]) != std::string_view::npos) {
            parts.push_back({letter, std::string(letter.in(text))});
            word.span.from = letter.to;
        }
        for (const TextSpan part : run.find_all(word.span.in(text))) {
            const TextSpan span{word.span.from + part.from, word.span.from + part.to};
            parts.push_back({span, bare_form(span.in(text))});
        }
    }
    return parts;
}

std::vector<PlainWord> longer_words_with(const std::set<std::string>& names,
                                         std::string_view text) {
    static const Pattern capital(R"(^\p{Lu})");
    if (names.empty()) return {};
    std::set<std::string> stems;  // Without the vowel whose place an ending may take.
    for (const std::string& name : names) {
        if (name.size() > 5 && name.find_last_of("aeiouy") == name.size() - 1)
            stems.insert(name.substr(0, name.size() - 1));
    }
    const auto is_false_start = [&](const PlainWord& word) {
        const auto next = names.upper_bound(word.form);
        return word.form.size() > 2 && text.substr(word.span.to).starts_with("- ") &&
               next != names.end() && next->starts_with(word.form);
    };
    std::vector<PlainWord> words = letters_and_figures(text);
    std::erase_if(words, [&](const PlainWord& word) {
        const std::string& form = word.form;
        const bool has_capital = capital.is_in(word.span.in(text));
        const bool may_have_ending = has_capital && !names.contains(form);
        for (std::size_t size = has_capital ? 4 : 5; size < std::min(form.size(), longest_term);
             ++size) {
            if (names.contains(form.substr(0, size)) ||
                names.contains(form.substr(form.size() - size)) ||
                (may_have_ending && stems.contains(form.substr(0, size))))
                return false;
        }
        return !(has_capital && is_false_start(word));
    });
    return words;
}

std::vector<std::string> undeclined_forms_of(const std::string& form) {
    static const Pattern declined(R"(^[\p{Cyrillic}\p{Greek}\p{Hangul}])");
    static const Pattern ending(R"(^(?:\p{Hangul}+|[аеиоуыюяαηου][имюυ]?)$)");
    std::vector<std::string> forms;
    if (form.empty() || (form.front() & 0x80) == 0 || !declined.is_in(form)) return forms;
    // Hangul's syllables have been parted into two or three letters, of three bytes each.
    const bool is_hangul = characters_of(form).front().size() == 3;
    const std::size_t letter = is_hangul ? 3 : 2;
    const std::size_t shortest = (is_hangul ? 5 : 3) * letter;
    for (std::size_t cut = 0; cut <= (is_hangul ? 8 : 2) * letter && cut + shortest <= form.size();
         cut += letter) {
        if (cut > 0 && !ending.is_in(valid_utf8(form.substr(form.size() - cut)))) continue;
        // An ending may take the place of the name's own, as in "Анну" for "Анна".
        for (const char* own : {"", "а", "я", "и", "σ", "οσ"})
            forms.push_back(form.substr(0, form.size() - cut) + own);
    }
    return forms;
}

void Phrases::add(std::string_view phrase, const std::string& label, Mark::Cause cause) {
    for (const std::string& form : spellings_of(phrase)) {
        if (!form.empty() && form.size() <= 3 * longest_term)
            known_.try_emplace(form, Mark{{}, label, cause, 0, std::string(phrase)});
    }
}

void Phrases::add_mentions(std::string_view name, const std::string& label) {
    constexpr auto cause = Mark::Cause::mention;
    if (bare_form(name).size() > 1) add(name, label, cause);
    if (!means_people(label)) return;
    const std::string valid = valid_utf8(name);
    for (const std::string& part : parts_of_name(valid)) add(part, label, cause);
    for (const std::string& run : runs_of_name(valid)) add_handle(bare_form(run), label, valid);
    for (const std::string& handle : handles_for(valid)) add_handle(handle, label, valid);
}

void Phrases::add_handle(const std::string& form, const std::string& label,
                         const std::string& name) {
    handles_.try_emplace(form, Mark{{}, label, Mark::Cause::mention, 0, name});
}

void Phrases::add_all(const Phrases& other) {
    known_.insert(other.known_.begin(), other.known_.end());
    handles_.insert(other.handles_.begin(), other.handles_.end());
}

void Phrases::mark(std::string_view text, std::vector<Mark>& marks) const {
    const std::vector<PlainWord> words = letters_and_figures(text);
    for (std::size_t first = 0; first < words.size(); ++first) {
        std::string form;
        for (std::size_t last = first; last < words.size() && last - first <= longest_term;
             last = next_spoken(text, words, last)) {
            form += words[last].form;
            const auto next = known_.lower_bound(form);
            auto found = next != known_.end() && next->first == form ? next : known_.end();
            if (found == known_.end() && words[last].form.size() > 3) found = singular_of(form);
            const TextSpan span{words[first].span.from, words[last].span.to};
            // A model's "Will" or "US" must not take every "will" and "us" with it.
            const bool is_ordinary = is_common_word(form) && span.in(text) == form;
            if (found != known_.end() && (found->second.cause == Mark::Cause::term || !is_ordinary))
                marks.push_back(
                    found->second.at({start_with_stutter(text, words, first), span.to}));
            if (next == known_.end() || !next->first.starts_with(form)) break;
        }
    }
    mark_joined(words, marks);
    mark_in_addresses(text, marks);
}

void Phrases::mark_joined(std::span<const PlainWord> words, std::vector<Mark>& marks) const {
    for (const auto& [span, form] : words) {
        if (known_.contains(form)) continue;
        const Mark* found = beside_initial_in(form);
        if (found == nullptr) found = first_of_two_in(form);
        if (found == nullptr) found = after_title_in(form);
        if (found == nullptr) found = before_ending_in(form);
        if (found == nullptr) found = drawn_out_in(form);
        if (found != nullptr) marks.push_back(found->at(span));
    }
}

void Phrases::mark_escaped(std::string_view text, std::vector<Mark>& marks) const {
    static const Pattern word(R"((?:[\p{L}\p{N}_+-]++|%[[:xdigit:]]{2}|&#?\w{2,7};){1,200}+)");
    for (const TextSpan span : word.find_all(text)) {
        if (span.in(text).find_first_of("%&") == std::string_view::npos) continue;
        std::vector<Mark> found;
        mark(span.in(text), found);
        const std::size_t plain = found.size();
        found.clear();
        mark(without_escapes(span.in(text)), found);
        if (found.size() > plain) marks.push_back(found.front().at(span));
    }
}

void Phrases::add_addresses_in(std::string_view text) {
    std::vector<Mark> found;
    mark_in_addresses(text, found);
    for (const Mark& mark : found) known_.try_emplace(bare_form(mark.span.in(text)), mark);
}

const Mark* Phrases::first_of_two_in(const std::string& form) const {
    constexpr std::size_t shortest = 3;
    for (std::size_t cut = shortest; cut + shortest <= form.size(); ++cut) {
        const auto first = known_.find(form.substr(0, cut));
        if (first == known_.end()) continue;
        const std::string rest = form.substr(cut);
        if (known_.contains(rest) || (cut > shortest + 1 && is_common_word(rest)))
            return &first->second;
    }
    return nullptr;
}

const Mark* Phrases::beside_initial_in(const std::string& form) const {
    if (const auto handle = handles_.find(form); handle != handles_.end()) return &handle->second;
    // Shorter phrases, and these endings, would take "prose" for Rose and "bakery" for Baker.
    constexpr std::size_t shortest = 5;
    constexpr std::string_view endings = "dery";
    if (form.size() <= shortest) return nullptr;
    auto found = known_.find(form.substr(1));
    if (found == known_.end() && endings.find(form.back()) == std::string_view::npos)
        found = known_.find(form.substr(0, form.size() - 1));
    return found == known_.end() || is_common_word(found->first) ? nullptr : &found->second;
}

const Mark* Phrases::after_title_in(std::string_view form) const {
    constexpr std::size_t shortest = 4;  // Or "drink" would go for Ink.
    for (const std::string_view title : {"mr", "mrs", "ms", "miss", "dr", "prof"}) {
        if (!form.starts_with(title) || form.size() < title.size() + shortest) continue;
        const auto found = known_.find(std::string(form.substr(title.size())));
        if (found != known_.end()) return &found->second;
    }
    return nullptr;
}

const Mark* Phrases::before_ending_in(const std::string& form) const {
    for (const std::string& plain : undeclined_forms_of(form)) {
        if (const auto found = known_.find(plain); found != known_.end()) return &found->second;
    }
    return nullptr;
}

const Mark* Phrases::drawn_out_in(const std::string& form) const {
    static const Pattern held(R"((\p{L})\1{2,}+)");
    if (!held.is_in(form)) return nullptr;
    // The name's own spelling has each such letter once or twice, as in "Aaaannnna".
    constexpr unsigned most_tried = 16;
    for (unsigned doubled = 0; doubled < most_tried; ++doubled) {
        unsigned bits = doubled;
        const auto found = known_.find(held.replaced(form, [&](std::string_view run) {
            const std::size_t count = 1 + (std::exchange(bits, bits >> 1U) & 1U);
            return run.substr(0, count * characters_of(run).front().size());
        }));
        if (found != known_.end() && !is_common_word(found->first)) return &found->second;
    }
    return nullptr;
}

void Phrases::mark_in_addresses(std::string_view text, std::vector<Mark>& marks) const {
    static const Pattern address(
        R"((?<![^\s(<"'])(?:[#@]|(?<=(?i)hashtag |hash tag )|(?=\S{1,300}?(?:[./]| dot )\p{L}{2}))\S++)");
    for (const TextSpan whole : address.find_all(text)) {
        for (const auto& [span, form] : plain_words(whole.in(text))) {
            const Mark* found = known_within(form);
            // A tag has no ordinary words to lose, so two letters count at its end: "#teamwu".
            if (found == nullptr && form.size() > 2 &&
                (text[whole.from] == '#' || text[whole.from] == '@')) {
                const auto end = known_.find(form.substr(form.size() - 2));
                if (end != known_.end()) found = &end->second;
            }
            if (found != nullptr)
                marks.push_back(found->at({whole.from + span.from, whole.from + span.to}));
        }
    }
}

const Mark* Phrases::known_within(const std::string& form) const {
    // Two letters are in most words by chance. Three are in some, which then go too.
    constexpr std::size_t shortest = 3;
    for (std::size_t start = 0; start + shortest <= form.size(); ++start) {
        const std::string opening = form.substr(start, shortest);
        for (auto one = known_.lower_bound(opening);
             one != known_.end() && one->first.starts_with(opening); ++one) {
            if (form.compare(start, one->first.size(), one->first) == 0) return &one->second;
        }
    }
    return nullptr;
}

Phrases::Known::const_iterator Phrases::singular_of(std::string_view form) const {
    for (const auto& [plural, singular] : {std::pair<std::string_view, const char*>{"s", ""},
                                           {"ses", "s"},
                                           {"xes", "x"},
                                           {"zes", "z"},
                                           {"hes", "h"},
                                           {"ies", "y"}}) {
        if (!form.ends_with(plural)) continue;
        const auto found =
            known_.find(std::string(form.substr(0, form.size() - plural.size())) + singular);
        if (found != known_.end()) return found;
    }
    return known_.end();
}

}  // namespace earful
