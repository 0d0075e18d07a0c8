#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "models/speech_model.h"

namespace earful {

/// What a decoder thinks of a clip, at the place in its prompt where the language goes.
struct PromptScores {
    /// `codes` gives each language's token. Overwrites `logits`.
    PromptScores(std::span<float> logits, const std::map<std::string, Token>& codes, Token no_speech,
            const Kernels& kernels);

    std::vector<LanguageScore> languages;  ///< Likeliest first; they sum to 1.
    float silence = 0;
};

}  // namespace earful
