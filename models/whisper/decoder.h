#pragma once

#include <optional>
#include <span>
#include <vector>

#include "models/layers/attention.h"
#include "models/layers/cross_kv_projector.h"
#include "models/layers/feed_forward.h"
#include "models/layers/layer_norm.h"
#include "models/tokenizers/token.h"
#include "models/whisper/config.h"
#include "support/cancellation.h"

namespace earful::whisper {

/// What one sequence gives to a decoder pass.
struct DecoderInput {
    std::span<const Token> tokens;  ///< Those that `past` has not seen.
    std::size_t position = 0;       ///< Of the first of them.
    std::size_t scored = 1;         ///< How many of the last tokens need logits.
    KeyValueCache* past = nullptr;
    Memory source;
    /// If not empty, receives the cross-attention queries: [positions, layers * width].
    MatrixView queries{};
};

/// Tokens and learned positions -> pre-norm blocks of causal attention, cross-attention and a
/// feed-forward -> norm -> logits. Immutable.
class Decoder {
public:
    struct Scratch {
        MatrixScratch x;
        MatrixScratch normed;
        MatrixScratch projected;
        MatrixScratch attended;
        MatrixScratch logits;
        std::vector<SequenceRows> sequences;
    };

    Decoder(const Checkpoint& checkpoint, const Config& config, Compute& compute,
            const Cancellation& cancellation);

    KeyValueCache make_past() const;
    /// Returns [scored tokens of each input in turn, vocabulary], which lives in `scratch`.
    MatrixView decode(std::span<const DecoderInput> inputs, Scratch& scratch) const;

private:
    struct Block {
        LayerNorm self_norm;
        Linear query_key_value;
        Linear self_output;
        LayerNorm cross_norm;
        Linear cross_query;
        Linear cross_output;
        LayerNorm feed_forward_norm;
        FeedForward feed_forward;
    };

    MatrixView embed(std::span<const DecoderInput> inputs, Scratch& scratch) const;
    void forward(std::size_t layer, std::span<const DecoderInput> inputs, MatrixView x,
                 Scratch& scratch) const;
    MatrixView score(std::span<const DecoderInput> inputs, ConstMatrixView x,
                     Scratch& scratch) const;

    Compute& compute_;
    StackConfig config_;
    Linear embedding_;
    std::optional<Linear> untied_output_;
    std::vector<float> positions_;
    std::vector<Block> blocks_;
    LayerNorm final_norm_;
};

CrossKvProjector load_cross_kv_projector(const Checkpoint& checkpoint, const Config& config,
                                         Compute& compute);

}  // namespace earful::whisper
