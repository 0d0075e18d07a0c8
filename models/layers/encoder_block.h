#pragma once

#include <string>

#include "models/layers/feed_forward.h"
#include "models/layers/layer_norm.h"
#include "models/layers/stack.h"

namespace earful {

/// A pre-norm block of unmasked attention and a GELU feed-forward. Immutable.
class EncoderBlock {
public:
    EncoderBlock(const Checkpoint& checkpoint, const std::string& name, const StackConfig& config,
                 Bias key_bias, Compute& compute);

    /// Updates `x`, [rows, width]. Its keys and values go to the start of layer 0 of `memory`, and
    /// attention reads the first `frames` of that.
    void forward(MatrixView x, KeyValueCache& memory, std::size_t frames,
                 MatrixScratch& scratch) const;

private:
    Compute* compute_;
    LayerNorm attention_norm_;
    Linear query_key_value_;
    Linear attention_output_;
    LayerNorm feed_forward_norm_;
    FeedForward feed_forward_;
};

}  // namespace earful
