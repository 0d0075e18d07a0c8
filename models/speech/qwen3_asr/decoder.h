#pragma once

#include <optional>
#include <vector>

#include "models/kernels/context.h"
#include "models/layers/gated_linear.h"
#include "models/layers/rms_norm.h"
#include "models/layers/sinusoids.h"
#include "models/layers/text_decoder.h"
#include "models/speech/qwen3_asr/config.h"

namespace earful::qwen3_asr {

/// Qwen3: tokens -> pre-norm blocks of causal attention, with normed and rotated heads, and a gated
/// feed-forward -> norm -> logits.
class Decoder final : public TextDecoder {
public:
    /// Without `output`, the embedding is the output layer too.
    Decoder(const Checkpoint& checkpoint, const Config& config,
            const std::optional<LinearSource>& output, Compute& compute,
            const Cancellation& cancellation);

    KeyValueCache make_past() const;
    MatrixView decode(std::span<const DecoderInput> inputs, Context& context) const override;
    /// One input, whose tokens from `first_audio` on give way to the rows of `audio`.
    MatrixView decode(const DecoderInput& input, std::size_t first_audio, ConstMatrixView audio,
                      Context& context) const;

private:
    struct Block {
        RmsNorm attention_norm;
        Linear query_key_value;
        RmsNorm query_norm;
        RmsNorm key_norm;
        Linear attention_output;
        RmsNorm feed_forward_norm;
        GatedLinear expand;
        Linear contract;
    };

    MatrixView run(std::span<const DecoderInput> inputs, MatrixView x, Context& context) const;
    void forward(std::size_t layer, MatrixView x, ConstMatrixView turns,
                 DecoderScratch& scratch) const;
    void norm_and_rotate(const Block& block, MatrixView projected, ConstMatrixView turns) const;

    Compute& compute_;
    const Config& config_;
    Linear embedding_;
    std::optional<Linear> untied_output_;
    Sinusoids rotation_;
    std::vector<Block> blocks_;
    RmsNorm final_norm_;
};

}  // namespace earful::qwen3_asr
