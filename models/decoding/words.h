#pragma once

#include <span>
#include <vector>

#include "models/decoding/greedy_search.h"
#include "models/tokenizers/token_table.h"

// From a search's tokens to words and phrases.
namespace earful {

/// What is known of each token that a search generated.
struct TimedTokens {
    std::vector<Samples> times;  ///< Each one's start, then the last one's end.
    std::span<const float> probabilities;
    std::size_t forced = 0;
    std::vector<Samples> ends{};  ///< If empty, each ends where the next starts.
};

/// Groups the text tokens from `first` to before `last` into words. Punctuation joins a word and
/// takes none of its time. In scripts without spaces, each token of whole characters is a word.
std::vector<Word> read_words(std::span<const Token> tokens, std::size_t first, std::size_t last,
                             const TimedTokens& timed, const TokenTable& table);

/// Those tokens as a phrase, unless they are blank. It has words if `timed` is not null.
std::optional<Phrase> read_phrase(std::span<const Token> tokens, std::size_t first,
                                  std::size_t last, Interval time, const TimedTokens* timed,
                                  const TokenTable& table);

/// A finished search as one phrase, for a model that tells no times.
Recognition read_plain_text(const GreedySearch& search, bool with_words, Samples length,
                            const TokenTable& table);

}  // namespace earful
