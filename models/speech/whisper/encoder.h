#pragma once

#include <vector>

#include "models/kernels/context.h"
#include "models/layers/convolution.h"
#include "models/layers/encoder_block.h"
#include "models/layers/frozen_cache.h"
#include "models/speech/whisper/config.h"

namespace earful::whisper {

/// Log-mel [3000, bins] -> two convolutions, the second of stride 2 -> add positions ->
/// pre-norm transformer blocks -> norm -> states [1500, width]. Immutable.
class Encoder {
public:
    Encoder(const Checkpoint& checkpoint, const Config& config, Compute& compute,
            const Cancellation& cancellation);

    Matrix encode(ConstMatrixView features, Context& context) const {
        return run(features, nullptr, nullptr, context);
    }
    /// Also keeps every block's keys and values in `kept`, which comes from `make_memory`.
    Matrix encode_and_keep(ConstMatrixView features, KeyValueCache& kept, Context& context) const {
        return run(features, nullptr, &kept, context);
    }
    /// Encodes the start of a window, in whole blocks of `panel_width` states. Attention finds the
    /// remainder of the window in `rest`.
    Matrix encode_start(ConstMatrixView features, const FrozenCache& rest, Context& context) const {
        return run(features, &rest, nullptr, context);
    }
    KeyValueCache make_memory() const { return make_memory(blocks_.size()); }

private:
    KeyValueCache make_memory(std::size_t layers) const;
    /// `rest` is as `encode_start`'s cache, and `kept` as `encode_and_keep`'s. Either may be null.
    Matrix run(ConstMatrixView features, const FrozenCache* rest, KeyValueCache* kept,
               Context& context) const;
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
