#pragma once

#include <span>
#include <vector>

#include "models/whisper/decoder.h"
#include "models/whisper/vocabulary.h"

namespace earful::whisper {

/// One clip's tokens as they grow, a decoder pass at a time.
class GreedySearch {
public:
    GreedySearch(const DecodeRequest& request, const Vocabulary& vocabulary, const Config& config,
                 KeyValueCache past, Memory source);

    /// Valid until `advance`.
    DecoderInput next_input();
    /// Takes the logits for `next_input`: keeps as much of the draft as the model agrees with, and
    /// then the model's own next token.
    void advance(MatrixView logits, const Kernels& kernels);

    bool finished() const { return ended_ || accepted_ >= limit_; }
    /// Whether the model chose to stop, as opposed to running out of positions.
    bool ended() const { return ended_; }
    /// Without the prompt and the end token.
    std::span<const Token> generated() const {
        return std::span(tokens_).first(accepted_).subspan(prompt_size_);
    }

private:
    const ControlTokens* control_;
    KeyValueCache past_;
    Memory source_;
    std::vector<Token> tokens_;  ///< Prompt, accepted tokens, then any unverified draft.
    std::size_t prompt_size_;
    std::size_t limit_;
    std::size_t accepted_ = 0;
    std::size_t cached_ = 0;  ///< How many of `tokens_` are in `past_`.
    bool ended_ = false;
};

}  // namespace earful::whisper
