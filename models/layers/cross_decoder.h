#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/layers/cross_kv_projector.h"
#include "models/layers/feed_forward.h"
#include "models/layers/layer_norm.h"
#include "models/layers/stack.h"
#include "models/layers/text_decoder.h"
#include "support/cancellation.h"

namespace earful {

/// Tokens and positions -> pre-norm blocks of causal attention, cross-attention and a feed-forward
/// -> norm -> logits.
class CrossDecoder final : public TextDecoder {
public:
    /// All in which families differ.
    struct Design {
        StackConfig config;
        LinearSource embedding;  ///< Also the output layer, bias and all, unless there is:
        std::optional<LinearSource> untied_output;
        std::vector<float> positions;  ///< [any, width]
        Activation activation;
        Bias key_bias;

        // Names in the checkpoint.
        std::string stack;
        std::string embedding_norm;  ///< Empty if there is none.
        std::string final_norm;
        // Within a block.
        std::string self_norm;
        std::string cross_norm;
        std::string feed_forward_norm;
        std::string attention_output;
        std::string feed_forward;
    };

    CrossDecoder(const Checkpoint& checkpoint, Design design, Compute& compute,
                 const Cancellation& cancellation);

    const CrossKvProjector& projector() const { return projector_; }
    KeyValueCache make_past(std::size_t capacity) const;
    MatrixView decode(std::span<const DecoderInput> inputs, Context& context) const override;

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

    void forward(std::size_t layer, std::span<const DecoderInput> inputs, MatrixView x,
                 DecoderScratch& scratch) const;

    Compute& compute_;
    StackConfig config_;
    Linear embedding_;
    std::optional<Linear> untied_output_;
    std::vector<float> positions_;
    std::optional<LayerNorm> embedding_norm_;
    std::vector<Block> blocks_;
    LayerNorm final_norm_;
    CrossKvProjector projector_;
};

}  // namespace earful
