#pragma once

#include <span>

#include "models/kernels/kernels.h"
#include "models/whisper/vocabulary.h"

namespace earful::whisper {

enum class Grammar : bool {
    timed,  ///< A run of `<start time> text <end time>`, with times that never fall.
    plain,  ///< Text alone.
};

/// The likeliest token that may follow `generated`. Overwrites `logits`.
/// Throws Error if the logits are not numbers.
Token choose_token(std::span<float> logits, std::span<const Token> generated, Grammar grammar,
                   const ControlTokens& control, const Kernels& kernels);

/// A text token's probability among the text tokens and the end token.
float text_probability(std::span<const float> logits, Token token, const ControlTokens& control,
                       const Kernels& kernels);

}  // namespace earful::whisper
