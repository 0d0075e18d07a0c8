#pragma once

#include <optional>
#include <vector>

#include "models/decoding/greedy_search.h"

namespace earful {

/// Keeps a clip's likeliest few sequences until as many have ended, then picks the one with the
/// greatest log-probability per token.
class BeamSearch {
public:
    /// Starts from `start`'s prompt and prefix, and keeps to its limit.
    BeamSearch(const GreedySearch& start, std::size_t width);

    /// Appends an input for each beam, valid until `advance`, and returns how many.
    std::size_t add_inputs(std::vector<DecoderInput>& inputs);
    /// Takes a row for each input. Once it is over, gives the tokens for `GreedySearch::dictate`.
    std::optional<std::vector<Token>> advance(MatrixView logits, const Kernels& kernels);

private:
    struct Beam {
        std::vector<Token> tokens;  ///< With the prompt.
        float score = 0;            ///< The log-probability of what the search chose.
        std::size_t past = 0;       ///< Indexes `pasts_`.
    };

    /// Gives a past of its own to each beam that shares one.
    void separate_pasts();

    const TokenRules* rules_;
    Memory source_;
    std::size_t prompt_size_;
    std::size_t start_size_;
    std::size_t limit_;
    std::size_t cached_;
    std::vector<KeyValueCache> pasts_;  ///< As many as the search is wide.
    std::vector<Beam> beams_;
    std::vector<Beam> ended_;
};

}  // namespace earful
