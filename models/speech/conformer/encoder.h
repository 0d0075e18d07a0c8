#pragma once

#include <functional>
#include <span>

#include "features/nemo_log_mel.h"
#include "models/checkpoint/safetensors.h"
#include "models/kernels/context.h"
#include "models/speech/conformer/block.h"
#include "models/speech/conformer/stem.h"

namespace earful::conformer {

/// Audio -> NeMo's log-mel -> stem -> blocks -> states [one for each 80 ms, width]. Immutable.
class Encoder {
public:
    /// The first frames of a growing clip, which are not encoded again.
    struct Past {
        std::size_t frames = 0;
        std::vector<Block::Past> blocks;
    };

    /// Is shown the states after so many blocks, unless that is zero.
    struct Tap {
        std::size_t blocks;
        std::function<void(ConstMatrixView)> read;
    };

    Encoder(const Checkpoint& checkpoint, const std::string& name, const Config& config,
            Compute& compute, const Cancellation& cancellation);

    /// For a clip of at most `longest_clip`. The result is valid until the context next encodes.
    ConstMatrixView encode(std::span<const float> clip, Context& context,
                           const Tap& tap = {}) const;
    /// Only the states that follow `past`. All but the last `open_frames` are then added to it.
    /// With no past the result is exact; after that, earlier frames have not heard the later ones.
    /// If it throws, `past` is left empty.
    ConstMatrixView encode_after(Past& past, std::size_t open_frames, std::span<const float> clip,
                                 Context& context, const Tap& tap = {}) const;
    /// [frames, bins], valid for as long.
    ConstMatrixView features(std::span<const float> clip, Context& context) const;

private:
    struct Scratch {
        MatrixScratch features;
        MatrixScratch states;
        Block::Scratch block;
    };

    MatrixView embed(std::span<const float> clip, std::size_t earlier, Context& context) const;

    Compute& compute_;
    std::size_t width_;
    NemoLogMel log_mel_;
    Stem stem_;
    std::vector<std::unique_ptr<const Block>> blocks_;
};

}  // namespace earful::conformer
