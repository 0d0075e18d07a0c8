#include "pipeline/style/replacements.h"

#include <algorithm>

#include "support/pattern.h"
#include "support/text.h"

namespace earful::style {
namespace {

/// "Don't", "3.5" and "C++" are one each, and an ending such as "'s" or "'ll" is its own.
std::vector<TextSpan> terms_parts(std::string_view text) {
    static const Pattern part(
        R"((?<unspaced>(?=\p{L})[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}ー])\p{M}*+|(?<ending>['’](?i:s|d|ll|re|ve)\b)|[%&$€£@]|)"
        R"((?:(?!(?&unspaced))[\p{L}\p{M}\p{N}]|(?!(?&ending))['’](?<=\p{L}.)(?=\p{L})|(?<=\d)[.,:](?=\d))++[+#]{0,2}+)");
    return part.find_all(text);
}

/// Adds a part to the key of a phrase, and to the same without accents.
void extend_keys(std::string_view part, std::string& key, std::string& bare_key) {
    for (const std::string_view character : characters_of(part)) {
        if (character == "'" || character == "’") continue;
        const std::string letter = spoken_form(character);
        key += letter.empty() ? character : letter;
        bare_key += letter.empty() ? std::string(character) : bare_form(character);
    }
    key += ' ';
    bare_key += ' ';
}

/// The stop of "N.J." also ends its sentence, and so does the mark of "Yahoo!". Returns how many
/// bytes of the `rest` would double it.
std::size_t doubled_stop(std::string_view target, std::string_view rest) {
    static const Pattern stop(R"([\p{L}\p{N}][.!?]$)");
    return rest.starts_with('.') && !rest.starts_with("..") && stop.is_in(target) ? 1 : 0;
}

}  // namespace

Replacer::Replacer(std::span<const Replacement> replacements) {
    static const Pattern capital(R"(^\p{Lu})");
    for (const auto& [from, to] : replacements) {
        std::string key;
        std::string bare_key;
        for (const TextSpan span : terms_parts(from)) extend_keys(span.in(from), key, bare_key);
        targets_.emplace(bare_key, Target{key, key == bare_key && capital.is_in(from), to});
    }
}

const std::string* Replacer::target_for(const std::string& key, const std::string& bare_key) const {
    const std::string* loose = nullptr;
    for (auto [next, end] = targets_.equal_range(bare_key); next != end; ++next) {
        const Target& target = next->second;
        if (target.key == key) return &target.text;
        if (target.takes_accents && loose == nullptr) loose = &target.text;
    }
    return loose;
}

Rewritten Replacer::apply(const Excerpt& excerpt) const {
    static const Pattern lower_case(R"(^\P{Lu}*$)");
    WordEditor editor(excerpt.words);
    const std::string_view text = editor.text();
    const std::vector<TextSpan> parts = terms_parts(text);
    for (std::size_t first = 0; first < parts.size(); ++first) {
        const std::size_t word = editor.word_at(parts[first].from);
        if (word < excerpt.first) continue;
        const std::string* target = nullptr;
        TextSpan span = parts[first];
        std::string key;
        std::string bare_key;
        for (std::size_t last = first; last < parts.size(); ++last) {
            extend_keys(parts[last].in(text), key, bare_key);
            const auto next = targets_.upper_bound(bare_key);
            if (const std::string* found = target_for(key, bare_key)) {
                target = found;
                span.to = parts[last].to;
                first = last;
            }
            const Word& own = excerpt.words[editor.word_at(parts[last].to - 1)];
            const bool is_last = last + 1 == parts.size() || editor.word_at(parts[last + 1].from) >
                                                                 editor.word_at(parts[last].to - 1);
            if (next == targets_.end() || !next->first.starts_with(bare_key) ||
                (is_last && ends_sentence(own.text)))
                break;
            if (last + 1 == parts.size() && !excerpt.is_whole)
                return editor.result(excerpt.first, word);
        }
        if (target == nullptr) continue;
        span.to += doubled_stop(*target, text.substr(span.to));
        const bool opens = word == 0 || ends_sentence(excerpt.words[word - 1].text);
        editor.replace(span,
                       opens && !lower_case.is_in(span.in(text)) ? capitalised(*target) : *target);
    }
    return editor.result(excerpt.first, excerpt.words.size());
}

}  // namespace earful::style
