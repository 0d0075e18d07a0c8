#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "support/word.h"

// Finds the loops that decoders fall into.
namespace earful {

/// More tokens than this, for so much audio, are a loop.
std::size_t most_tokens_in(Samples audio);

/// Removes from words that were cut off the last, and all but one turn of the loop that they end
/// in.
void drop_loop(std::vector<Word>& words);

/// For each word, whether it lies in a run that repeats too much to be taken on trust.
std::vector<bool> find_repetition(std::span<const Word> words);

}  // namespace earful
