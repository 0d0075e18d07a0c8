#pragma once

#include <span>
#include <utility>
#include <vector>

#include "models/kernels/kernels.h"
#include "models/whisper/vocabulary.h"

namespace earful::whisper {

enum class Grammar : bool {
    timed,  ///< A run of `<start time> text <end time>`, with times that never fall.
    plain,  ///< Text alone.
};

/// The tokens that may come next, as two runs of a row of logits: the rules only ever narrow these.
class Candidates {
public:
    /// Overwrites `logits`, which must outlive this object. Throws Error if they are not numbers.
    Candidates(std::span<float> logits, std::span<const Token> generated, Grammar grammar,
               const ControlTokens& control, const Kernels& kernels);

    Token likeliest() const;
    /// `draw` is uniform in [0, 1).
    Token sample(float temperature, double draw) const;
    /// Up to `count` tokens with their log-probabilities, likeliest first.
    std::vector<std::pair<float, Token>> best(std::size_t count) const;

private:
    Token token_of(const float& logit) const { return static_cast<Token>(&logit - first_); }

    const Kernels& kernels_;
    const float* first_;
    std::span<float> words_;  ///< Text, then the end token.
    std::span<float> times_;
    float highest_ = 0;
};

/// A text token's probability among the text tokens and the end token.
float text_probability(std::span<const float> logits, Token token, const ControlTokens& control,
                       const Kernels& kernels);

}  // namespace earful::whisper
