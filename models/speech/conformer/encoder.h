#pragma once

#include <span>

#include "features/nemo_log_mel.h"
#include "models/checkpoint/safetensors.h"
#include "models/speech/conformer/block.h"
#include "models/speech/conformer/stem.h"
#include "support/cancellation.h"

namespace earful::conformer {

/// Audio -> NeMo's log-mel -> stem -> blocks -> states [one for each 80 ms, width]. One thread at a
/// time.
class Encoder {
public:
    Encoder(const Checkpoint& checkpoint, const std::string& name, const Config& config,
            Compute& compute, const Cancellation& cancellation);

    /// For a clip of at most `longest_clip`. The result is valid until the next call.
    ConstMatrixView encode(std::span<const float> clip, const Cancellation& cancellation);
    /// What the latest clip became: [frames, bins].
    ConstMatrixView features() const { return features_; }

private:
    void analyse(std::span<const float> clip);

    Compute& compute_;
    std::size_t width_;
    NemoLogMel log_mel_;
    Stem stem_;
    std::vector<Block> blocks_;
    MatrixScratch feature_storage_;
    MatrixView features_;
    MatrixScratch states_;
    Block::Scratch scratch_;
};

}  // namespace earful::conformer
