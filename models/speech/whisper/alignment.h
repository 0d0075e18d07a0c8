#pragma once

#include <vector>

#include "models/decoding/greedy_search.h"
#include "models/speech/whisper/vocabulary.h"

// Times Whisper's tokens by where its cross-attention looks.
namespace earful::whisper {

/// When each generated token of a finished search starts, and then when the last one ends, within
/// a clip of `length` samples. Times never fall, and timestamp tokens take no time.
///
/// The alignment heads' attention is warped onto the audio, as openai-whisper does it.
std::vector<Samples> align_tokens(const GreedySearch& search, Samples length,
                                  const Vocabulary& vocabulary, Compute& compute);

/// The first column of each row on the monotonic path, corner to corner, of greatest total.
std::vector<std::size_t> warp(ConstMatrixView gains);

}  // namespace earful::whisper
