#pragma once

#include <functional>
#include <string>

#include "models/layers/feed_forward.h"
#include "models/layers/layer_norm.h"
#include "models/layers/stack.h"

namespace earful {

/// BERT's block: attention and a GELU feed-forward, each followed by a norm. Immutable.
class PostNormBlock {
public:
    /// What a family calls the parts, after the block's own name.
    struct Names {
        std::string query = ".attention.self.query";
        std::string key = ".attention.self.key";
        std::string value = ".attention.self.value";
        std::string output = ".attention.output.dense";
        std::string attention_norm = ".attention.output.LayerNorm";
        std::string expand = ".intermediate.dense";
        std::string contract = ".output.dense";
        std::string last_norm = ".output.LayerNorm";
    };
    /// `projected` holds queries, keys and values side by side.
    using Attention = std::function<void(ConstMatrixView projected, MatrixView output)>;

    PostNormBlock(const Checkpoint& checkpoint, const std::string& name, const Names& names,
                  const StackConfig& config, float epsilon, Compute& compute);

    /// Updates `x`, [rows, width].
    void forward(MatrixView x, const Attention& attend, MatrixScratch& scratch) const;

private:
    Compute* compute_;
    Linear query_key_value_;
    Linear attention_output_;
    LayerNorm attention_norm_;
    FeedForward feed_forward_;
    LayerNorm last_norm_;
};

}  // namespace earful
