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
    Encoder(const Checkpoint& checkpoint, const Config& config, Compute& compute,
            const Cancellation& cancellation);

    Matrix encode(ConstMatrixView features, const Cancellation& cancellation) const;
    /// Also keeps every block's keys and values in `kept`, which comes from `make_memory`.
    Matrix encode_and_keep(ConstMatrixView features, KeyValueCache& kept,
                           const Cancellation& cancellation) const;
    /// Encodes the start of a window, in whole blocks of `panel_width` states. Attention finds the
    /// rest of the window in `kept`.
    Matrix encode_start(ConstMatrixView features, const FrozenCache& kept,
                        const Cancellation& cancellation) const;
    KeyValueCache make_memory() const { return make_memory(blocks_.size()); }

private:
    KeyValueCache make_memory(std::size_t layers) const;
    /// Calls `around(layer, keys and values, forward)` for each block, which `forward()` runs.
    template <class Around>
    Matrix run(ConstMatrixView features, const Cancellation& cancellation,
               const Around& around) const;
    Matrix embed(ConstMatrixView features, MatrixScratch& scratch) const;

    Compute& compute_;
    Stack config_;
    Convolution first_convolution_;
    Convolution second_convolution_;
    Tensor positions_;  ///< Read for each window.
    std::vector<EncoderBlock> blocks_;
    LayerNorm final_norm_;
};

}  // namespace earful::whisper
