#pragma once

#include <span>

#include "features/whisper_log_mel.h"
#include "models/whisper/decoder.h"
#include "models/whisper/encoder.h"

namespace earful::whisper {

/// The stages from audio to logits, with the scratch that they share. A view that one returns is
/// valid until the next call of the same function. One thread at a time.
class Network {
public:
    Network(const Checkpoint& checkpoint, const Config& config, Compute& compute,
            const Cancellation& cancellation);

    const Config& config() const { return config_; }
    Compute& compute() const { return compute_; }

    /// [frames of a whole window, bins]
    ConstMatrixView features(std::span<const float> clip);
    ConstMatrixView encode(ConstMatrixView features, const Cancellation& cancellation) {
        return encoder_.encode(features, encoder_scratch_, cancellation);
    }
    KeyValueCache project(ConstMatrixView states) const { return projector_.project(states); }
    KeyValueCache make_past() const { return decoder_.make_past(); }
    MatrixView decode(std::span<const DecoderInput> inputs) {
        return decoder_.decode(inputs, decoder_scratch_);
    }

private:
    Config config_;
    Compute& compute_;
    WhisperLogMel log_mel_;
    Encoder encoder_;
    CrossKvProjector projector_;
    Decoder decoder_;
    MatrixScratch features_;
    Encoder::Scratch encoder_scratch_;
    Decoder::Scratch decoder_scratch_;
};

}  // namespace earful::whisper
