#pragma once

#include <span>

#include "models/decoding/words.h"
#include "models/speech/whisper/vocabulary.h"
#include "models/speech_model.h"

namespace earful::whisper {

/// Reads `<start> text <end>` runs as phrases within a clip of `length` samples.
/// `ended` is false when decoding was cut off. With `timed`, the phrases get words.
Recognition read_phrases(std::span<const Token> tokens, bool ended, Samples length,
                         const Vocabulary& vocabulary,
                         const std::optional<TimedTokens>& timed = std::nullopt);

}  // namespace earful::whisper
