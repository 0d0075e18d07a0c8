#pragma once

#include <span>
#include <vector>

#include "models/recogniser.h"
#include "models/whisper/vocabulary.h"

namespace earful::whisper {

/// What is known of each token that a search generated.
struct TimedTokens {
    std::vector<Samples> times;  ///< Each one's start, then the last one's end.
    std::span<const float> probabilities;
    std::size_t forced = 0;
};

/// Groups the text tokens from `first` to before `last` into words. Punctuation joins a word and
/// takes none of its time. In scripts without spaces, each token of whole characters is a word.
std::vector<Word> read_words(std::span<const Token> tokens, std::size_t first, std::size_t last,
                             const TimedTokens& timed, const Vocabulary& vocabulary);

}  // namespace earful::whisper
