#pragma once

#include <vector>

#include "models/speech/parakeet/transducer.h"
#include "models/speech_model.h"
#include "models/tokenizers/token_table.h"

namespace earful::parakeet {

/// The tokens of one walk through a clip's frames.
struct Path {
    std::vector<Token> tokens;
    std::vector<Interval> times;
    std::vector<float> probabilities;
    bool cut_off = false;
};

/// Takes the likeliest token and duration at each step, or else draws the token at random. The
/// request's prefix only raises its limit. No token of `suppressed` is taken.
Path search(const Transducer& transducer, const Config& config, ConstMatrixView frames,
            const DecodeRequest& request, std::vector<Token> suppressed, const Kernels& kernels);

/// Puts `prefix` in place of the path's first words, as many as are spelt most like it. Resuming a
/// search at the prefix's time instead doubles words, since their frames move from pass to pass.
void impose_prefix(Path& path, std::span<const Token> prefix, const TokenTable& table);

}  // namespace earful::parakeet
