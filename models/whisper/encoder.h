#pragma once

#include <vector>

#include "models/layers/convolution.h"
#include "models/layers/encoder_block.h"
#include "models/layers/frozen_cache.h"
#include "models/whisper/config.h"
#include "support/cancellation.h"

namespace earful::whisper {

/// Log-mel [3000, bins] -> two convolutions, the second of stride 2 -> add positions ->
/// pre-norm transformer blocks -> norm -> states [1500, width]. Immutable.
class Encoder {
public:
    struct Scratch {
        MatrixScratch states;
        MatrixScratch convolved;  ///< Then reused for the queries and the attention's output.
        KeyValueCache keys_and_values;
    };

    Encoder(const Checkpoint& checkpoint, const Config& config, Compute& compute,
            const Cancellation& cancellation);

    Scratch make_scratch() const;
    /// The result lives in `scratch`.
    ConstMatrixView encode(ConstMatrixView features, Scratch& scratch,
                           const Cancellation& cancellation) const;
    /// Also keeps every block's keys and values in `kept`, which comes from `make_memory`.
    ConstMatrixView encode_and_keep(ConstMatrixView features, KeyValueCache& kept, Scratch& scratch,
                                    const Cancellation& cancellation) const;
    /// Encodes the start of a window, in whole blocks of `panel_width` states. Attention finds the
    /// rest of the window in `kept`.
    ConstMatrixView encode_start(ConstMatrixView features, const FrozenCache& kept,
                                 Scratch& scratch, const Cancellation& cancellation) const;
    KeyValueCache make_memory() const;

private:
    MatrixView embed(ConstMatrixView features, Scratch& scratch) const;
    void forward(const EncoderBlock& block, MatrixView x, Scratch& scratch) const;

    Compute& compute_;
    Stack config_;
    Convolution first_convolution_;
    Convolution second_convolution_;
    std::vector<float> positions_;
    std::vector<EncoderBlock> blocks_;
    LayerNorm final_norm_;
};

}  // namespace earful::whisper
