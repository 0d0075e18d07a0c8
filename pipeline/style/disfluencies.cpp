#include "pipeline/style/disfluencies.h"

#include <algorithm>
#include <optional>

#include "pipeline/style/spoken_numbers.h"
#include "pipeline/transcript/wording.h"
#include "support/pattern.h"
#include "support/text.h"

namespace earful::style {
namespace {

constexpr std::size_t longest_restart = 3;  // In words.

/// In capitals, "ER" and "UM" are names.
bool is_hesitation(const Word& word) {
    static const Pattern filler(R"(^\s*(?:[Uu]+(?:h+m*|m+)|[Ee]rm?|[Hh]m+|Mm+|mmm+)[,.…]*$)");
    return is_english(word) && filler.is_in(word.text);
}

/// Whether that word and the next are a reply, as in "uh huh".
bool starts_reply(std::span<const Word> words, std::size_t at) {
    static const Pattern reply(R"(^\s*(?:[Uu]h (?:huh|oh)\b|[Mm]m h+m+\b|(?:Uh uh|Mm mm)[.!]))");
    return words.size() > 1 && at < words.size() - 1 &&
           reply.is_in(words[at].text + words[at + 1].text);
}

bool starts_with_capital(const Word& word) {
    static const Pattern capital(R"(^\W*\p{Lu})");
    return capital.is_in(word.text);
}

/// "it" for "It's".
std::string stem_of(const Word& word) {
    const std::vector<PlainWord> parts = plain_words(word.text);
    return parts.empty() ? "" : parts.front().form;
}

bool is_little_word(const Word& word) {
    return is_common_word(stem_of(word)) || word.text.find("n't") != std::string::npos;
}

/// Gives the word before a filler the mark that suits it without.
void mend_before(const Word& filler, Word& before) {
    if (ends_sentence(before.text)) return;
    const bool is_bracketed =
        before.text.ends_with(',') && filler.text.ends_with(',') && is_little_word(before) &&
        !is_filler(stem_of(before)) &&
        !is_among(spoken_form(before.text), "yes no so then it that this you me here there");
    if (before.text.ends_with(',') && (is_bracketed || ends_sentence(filler.text)))
        before.text.pop_back();
    if (ends_sentence(filler.text)) before.text += '.';
}

/// Whether it could be good English for that word to come twice, as in "she had had".
bool may_be_meant_twice(std::span<const Word> words, std::size_t at) {
    const std::string form = spoken_form(words[at].text);
    // Someone who spells a name repeats letters.
    const auto is_letter = [&](std::size_t other) {
        return other < words.size() && !words[other].text.ends_with('.') &&
               spoken_form(words[other].text).size() == 1 && spoken_form(words[other].text) != form;
    };
    if (form.size() == 1 && (!is_among(form, "a i") || is_letter(at - 1))) return true;
    if (form == "a" && at + 2 < words.size() && spoken_form(words[at + 2].text).size() == 1)
        return true;
    if (is_among(form, "no yes yeah oh ok okay uh mm had her there")) return true;
    const bool opens_clause =
        at == 0 || ends_sentence(words[at - 1].text) || ends_clause(words[at - 1].text) ||
        is_among(stem_of(words[at - 1]), "and but so or if when because like then");
    return !opens_clause &&
           (is_among(form, "you it on in is do that so") || words[at].text.ends_with(',')) &&
           !is_among(form, "i the a an and");
}

/// One for "wh- what", and else zero.
std::size_t broken_off(const Word& start, const Word& next) {
    return spoken_form(next.text).starts_with(spoken_form(start.text)) &&
                   !is_numeral(stem_of(start))
               ? 1
               : 0;
}

/// How many of the first `count` words come again straight after those.
std::size_t count_repeated(std::span<const Word> words, std::size_t count) {
    std::size_t same = 0;
    while (same < count && count + same < words.size() &&
           spoken_form(words[same].text) == spoken_form(words[count + same].text))
        ++same;
    return same;
}

/// How many words from `at` on are said again at once. Nothing if more must be heard to tell.
std::optional<std::size_t> restart_at(const Excerpt& excerpt, std::size_t at) {
    const std::span<const Word> words = excerpt.words.subspan(at);
    const auto unknown = excerpt.is_whole ? std::optional<std::size_t>(0) : std::nullopt;
    if (!is_english(words[0])) return 0;
    if (words[0].text.ends_with('-')) {
        if (words.size() == 1) return unknown;
        return broken_off(words[0], words[1]);
    }
    if (!is_little_word(words[0])) return 0;
    for (std::size_t count = 1; count <= longest_restart; ++count) {
        const Word& last = words[count - 1];
        if (ends_sentence(last.text) || is_numeral(stem_of(last))) return 0;
        const std::size_t same = count_repeated(words, count);
        if (same == count && words.size() == 2 && !excerpt.is_whole) return std::nullopt;
        if (same == count) return count == 1 && may_be_meant_twice(excerpt.words, at) ? 0 : count;
        if (count + same == words.size() && (same == 0 || !excerpt.is_whole)) return unknown;
    }
    return 0;
}

}  // namespace

Rewritten without_fillers(const Excerpt& excerpt) {
    const std::span<const Word> words = excerpt.words;
    Rewritten done{{}, words.size()};
    // A filler changes the words on both sides of it, so those go out together.
    const auto may_end_at = [&](std::size_t end) {
        const Word& last = words[end - 1];
        return !is_hesitation(last) &&
               (ends_sentence(last.text) || (end < words.size() && !is_hesitation(words[end])));
    };
    while (!excerpt.is_whole && done.end > excerpt.first && !may_end_at(done.end)) --done.end;
    bool passes_capital = false;
    for (std::size_t at = excerpt.first; at < done.end; ++at) {
        const Word& word = words[at];
        if (is_hesitation(word) && !starts_reply(words, at) && !starts_reply(words, at - 1)) {
            passes_capital = passes_capital || starts_with_capital(word);
            if (!done.words.empty()) mend_before(word, done.words.back());
            continue;
        }
        done.words.push_back(word);
        if (std::exchange(passes_capital, false)) done.words.back().text = capitalised(word.text);
    }
    return done;
}

Rewritten without_stutters(const Excerpt& excerpt) {
    const std::span<const Word> words = excerpt.words;
    Rewritten done{{}, excerpt.first};
    for (std::size_t at = done.end; at < words.size();) {
        const auto count = restart_at(excerpt, at);
        if (!count) break;
        if (*count > 0) {
            at += *count;
            continue;
        }
        done.words.push_back(words[at]);
        if (at > done.end && starts_with_capital(words[done.end]))
            done.words.back().text = capitalised(words[at].text);
        done.end = ++at;
    }
    return done;
}

}  // namespace earful::style
