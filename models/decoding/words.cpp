#include "models/decoding/words.h"

#include <numeric>

#include "support/text.h"

namespace earful {
namespace {

/// How many tokens it takes to end on a whole character: a token may hold part of one.
std::size_t whole_characters(std::span<const Token> tokens, const TokenTable& table) {
    constexpr std::size_t longest_character = 4;
    for (std::size_t count = 1; count <= std::min(tokens.size(), 2 * longest_character); ++count) {
        const std::string bytes = table.bytes(tokens.first(count));
        if (valid_utf8(bytes) == bytes) return count;
    }
    return 1;
}

}  // namespace

std::vector<Word> read_words(std::span<const Token> tokens, std::size_t first, std::size_t last,
                             const TimedTokens& timed, const TokenTable& table) {
    std::vector<Word> words;
    bool has_letters = false;  // Of the latest word.
    for (std::size_t at = first; at < last;) {
        const std::size_t stop = at < timed.forced ? std::min(last, timed.forced) : last;
        const std::size_t count = whole_characters(tokens.subspan(at, stop - at), table);
        const auto piece = tokens.subspan(at, count);
        const std::string text = valid_utf8(table.bytes(piece));
        const Interval time{timed.times[at], timed.ends.empty() ? timed.times[at + count]
                                                                : timed.ends[at + count - 1]};
        if (words.empty() || at == timed.forced ||
            (has_letters && (text.starts_with(' ') || starts_unspaced(text)))) {
            words.push_back({"", time, 0, {}});
            has_letters = false;
        }

        Word& word = words.back();
        if (!spoken_form(text).empty()) {
            word.time = {has_letters ? word.time.start : time.start, time.end};
            has_letters = true;
        }
        word.text += text;
        word.tokens.insert(word.tokens.end(), piece.begin(), piece.end());
        const auto probabilities = timed.probabilities.subspan(at, count);
        word.probability += std::accumulate(probabilities.begin(), probabilities.end(), 0.0F);
        at += count;
    }
    for (Word& word : words) word.probability /= static_cast<float>(word.tokens.size());
    return words;
}

std::optional<Phrase> read_phrase(std::span<const Token> tokens, std::size_t first,
                                  std::size_t last, Interval time, const TimedTokens* timed,
                                  const TokenTable& table) {
    Phrase phrase{valid_utf8(table.bytes(tokens.subspan(first, last - first))), time, {}};
    if (trim(phrase.text).empty()) return std::nullopt;
    if (timed != nullptr) phrase.words = read_words(tokens, first, last, *timed, table);
    return phrase;
}

Recognition read_plain_text(const GreedySearch& search, bool with_words, Samples length,
                            const TokenTable& table) {
    const auto tokens = search.generated();
    Recognition result{
        {tokens.begin(), tokens.end()}, {}, std::nullopt, !search.ended(), search.confidence()};
    const TimedTokens untimed{std::vector<Samples>(tokens.size() + 1), search.probabilities(),
                              search.forced()};
    auto phrase =
        read_phrase(tokens, 0, tokens.size(), {0, length}, with_words ? &untimed : nullptr, table);
    if (!phrase) return result;
    if (!phrase->text.starts_with(' ') && !starts_unspaced(phrase->text)) {
        phrase->text.insert(0, 1, ' ');
        if (with_words) phrase->words.front().text.insert(0, 1, ' ');
    }
    result.phrases.push_back(*std::move(phrase));
    return result;
}

}  // namespace earful
