#pragma once

#include <span>

#include "features/whisper_log_mel.h"
#include "models/layers/cross_decoder.h"
#include "models/speech/whisper/encoder.h"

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
    Matrix encode(ConstMatrixView features, const Cancellation& cancellation) const {
        return encoder_.encode(features, cancellation);
    }
    KeyValueCache project(const Matrix& states) const {
        return decoder_.projector().project(states.view());
    }
    /// Features, encoder and projector in one, for a fraction of the work when the clip is short.
    /// Only the clip and a margin are encoded; the rest of the window is silence encoded earlier.
    KeyValueCache encode_quickly(std::span<const float> clip, const Cancellation& cancellation);
    KeyValueCache make_past() const { return decoder_.make_past(narrow_run); }
    TextDecoder& decoder() { return decoder_; }

private:
    /// What a window of silence leaves in each attention layer.
    struct Silence {
        FrozenCache in_encoder;
        FrozenCache projected;
    };

    MatrixView log_mel(std::span<const float> clip, std::size_t frames);
    const Silence& silence(const Cancellation& cancellation);
    /// Opens `silence_` from the packed cache, if it is all there.
    bool open_silence();
    std::string silence_entry(std::string_view part) const;

    Config config_;
    Compute& compute_;
    std::shared_ptr<const PackedCache> cache_;  ///< May be null.
    WhisperLogMel log_mel_;
    Encoder encoder_;
    CrossDecoder decoder_;
    MatrixScratch features_;

    std::optional<Silence> silence_;  ///< Made on first need.
};

}  // namespace earful::whisper
