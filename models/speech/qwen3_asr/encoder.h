#pragma once

#include <array>
#include <span>
#include <vector>

#include "features/whisper_log_mel.h"
#include "models/kernels/context.h"
#include "models/layers/encoder_block.h"
#include "models/layers/image_convolution.h"
#include "models/speech/qwen3_asr/config.h"

namespace earful::qwen3_asr {

/// Log-mel, a second at a time -> three convolutions of stride 2 -> 13 states with positions. Then,
/// eight seconds at a time: pre-norm blocks -> norm -> projector. Immutable.
class Encoder {
public:
    Encoder(const Checkpoint& checkpoint, const Config& config, Compute& compute,
            const Cancellation& cancellation);

    /// [frames, bins]
    std::vector<float> features(std::span<const float> clip) const;
    /// How many states so many frames become.
    std::size_t states_of(std::size_t frames) const;
    /// For the features of one window at most. The result is valid until the context next encodes.
    ConstMatrixView encode(ConstMatrixView features, Context& context) const;
    /// From states to what stands for them in the decoder's prompt.
    void project(ConstMatrixView states, MatrixView embeddings) const;

private:
    struct Scratch {
        std::array<MatrixScratch, 4> images;  ///< Before the stem, and after each of its layers.
        MatrixScratch flat;
        MatrixScratch states;
        MatrixScratch attended;
    };

    void embed_chunk(ConstMatrixView features, MatrixView flat, Scratch& scratch) const;

    Compute& compute_;
    const Config& config_;
    WhisperLogMel log_mel_;
    std::vector<ImageConvolution> convolutions_;
    Linear stem_output_;
    std::vector<float> positions_;  ///< [states of a chunk, width]
    std::vector<EncoderBlock> blocks_;
    LayerNorm final_norm_;
    FeedForward projector_;
};

}  // namespace earful::qwen3_asr
