#pragma once

#include <span>

#include "models/kernels/kernels.h"
#include "models/whisper/vocabulary.h"

namespace earful::whisper {

/// The likeliest token that may follow `generated`. Overwrites `logits`.
///
/// The output's grammar is a run of `<start time> text <end time>` with times that never fall.
/// Throws Error if the logits are not numbers.
Token choose_token(std::span<float> logits, std::span<const Token> generated,
                   const ControlTokens& control, const Kernels& kernels);

}  // namespace earful::whisper
