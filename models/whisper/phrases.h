#pragma once

#include <span>

#include "models/recogniser.h"
#include "models/whisper/vocabulary.h"

namespace earful::whisper {

/// Reads `<start> text <end>` runs as phrases within a clip of `length` samples.
/// `ended` is false when decoding ran out of positions.
Recognition read_phrases(std::span<const Token> tokens, bool ended, Samples length,
                         const Vocabulary& vocabulary);

}  // namespace earful::whisper
