#pragma once

#include "models/layers/feed_forward.h"
#include "models/layers/gated_linear.h"
#include "models/layers/layer_norm.h"
#include "models/layers/relative_attention.h"
#include "models/speech/conformer/config.h"

namespace earful::conformer {

/// Half a feed-forward, relative attention, a gated convolution, the other half, and a norm.
/// Immutable.
class Block {
public:
    struct Scratch {
        MatrixScratch projected;
        MatrixScratch attended;
        MatrixScratch gated;
    };

    /// What the later frames of a growing clip need of its earlier ones.
    struct Past {
        std::vector<float> memory;  ///< [frames, 2 * width]: keys and values.
        std::vector<float> gated;   ///< The last inputs of the depthwise filter.
    };

    /// `distances` is from `RelativeAttention::embed_distances`.
    Block(const Checkpoint& checkpoint, const std::string& name, const Config& config,
          ConstMatrixView distances, Compute& compute);

    /// `x` is [frames, width], and is updated in place. If there is a `past`, `x` follows it, and
    /// the first `kept` frames of `x` are added to it.
    void forward(MatrixView x, Scratch& scratch, Past* past = nullptr, std::size_t kept = 0) const;

private:
    /// A filter over time for each channel, with the batch norm that follows it folded in.
    struct Depthwise {
        Depthwise(const Checkpoint& checkpoint, const std::string& name, const Config& config);

        std::vector<float> taps;  ///< [taps, width]
        std::vector<float> bias;
    };

    /// Reads the taps' length beyond the rows of `input`.
    void filter(ConstMatrixView input, MatrixView output) const;
    void attend(ConstMatrixView projected, MatrixView attended, Past* past, std::size_t kept) const;

    Compute* compute_;
    std::size_t taps_;
    LayerNorm first_norm_;
    FeedForward first_half_;
    LayerNorm attention_norm_;
    Linear query_key_value_;
    RelativeAttention attention_;
    Linear attention_output_;
    LayerNorm convolution_norm_;
    GatedLinear convolution_input_;
    Depthwise depthwise_;
    Linear convolution_output_;
    LayerNorm second_norm_;
    FeedForward second_half_;
    LayerNorm final_norm_;
};

}  // namespace earful::conformer
