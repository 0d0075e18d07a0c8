#include "models/whisper/words.h"

#include <numeric>

#include "support/text.h"

namespace earful::whisper {
namespace {

/// How many tokens it takes to end on a whole character: a token may hold part of one.
std::size_t whole_characters(std::span<const Token> tokens, const Vocabulary& vocabulary) {
    constexpr std::size_t longest_character = 4;
    for (std::size_t count = 1; count <= std::min(tokens.size(), 2 * longest_character); ++count) {
        const std::string bytes = vocabulary.bytes(tokens.first(count));
        if (valid_utf8(bytes) == bytes) return count;
    }
    return 1;
}

}  // namespace

std::vector<Word> read_words(std::span<const Token> tokens, std::size_t first, std::size_t last,
                             const TimedTokens& timed, const Vocabulary& vocabulary) {
    std::vector<Word> words;
    bool has_letters = false;  // Of the latest word.
    for (std::size_t at = first; at < last;) {
        const std::size_t stop = at < timed.forced ? std::min(last, timed.forced) : last;
        const std::size_t count = whole_characters(tokens.subspan(at, stop - at), vocabulary);
        const auto piece = tokens.subspan(at, count);
        const std::string text = valid_utf8(vocabulary.bytes(piece));
        const Interval time{timed.times[at], timed.times[at + count]};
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

}  // namespace earful::whisper
