#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "models/kernels/kernels.h"
#include "support/word.h"

namespace earful {

/// Which tokens a search may choose.
struct TokenRules {
    /// A run of words and a run of times, within a row of logits.
    using Runs = std::pair<std::span<float>, std::span<float>>;

    std::size_t text_tokens = 0;  ///< Lower ids are text or `ends`; the others stand for times.
    std::vector<Token> ends;
    std::vector<Token> suppressed;
    /// What may follow the tokens so far. Without it, that is any text.
    std::function<Runs(std::span<const Token> generated, std::span<float> logits)> grammar{};

    bool is_end(Token token) const { return std::ranges::count(ends, token) > 0; }
    bool is_time(Token token) const { return token >= text_tokens; }
};

/// A number in [0, 1). Distributions differ between standard libraries; a generator's own bits do
/// not.
constexpr double uniform_from(std::uint64_t bits) {
    return static_cast<double>(bits >> 11U) * 0x1p-53;
}

/// The tokens that may come next, as two runs of a row of logits: the rules only ever narrow these.
class Candidates {
public:
    /// Overwrites `logits`, which must outlive this object. Throws Error if they are not numbers.
    Candidates(std::span<float> logits, std::span<const Token> generated, const TokenRules& rules,
               const Kernels& kernels);

    Token likeliest() const;
    /// `draw` is uniform in [0, 1).
    Token sample(float temperature, double draw) const;
    /// Up to `count` tokens with their log-probabilities, likeliest first.
    std::vector<std::pair<float, Token>> best(std::size_t count) const;

private:
    Token token_of(const float& logit) const { return static_cast<Token>(&logit - first_); }

    const Kernels& kernels_;
    const float* first_;
    std::span<float> words_;  ///< Text and the end.
    std::span<float> times_;
    float highest_ = 0;
};

/// A text token's probability among the text tokens and the end token.
float text_probability(std::span<const float> logits, Token token, const TokenRules& rules,
                       const Kernels& kernels);

}  // namespace earful
