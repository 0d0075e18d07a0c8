#pragma once

#include <mutex>
#include <span>

#include "features/whisper_log_mel.h"
#include "models/layers/cross_decoder.h"
#include "models/speech/whisper/encoder.h"

namespace earful::whisper {

/// The stages from audio to logits. Immutable.
class Network {
public:
    Network(const Checkpoint& checkpoint, const Config& config, Compute& compute,
            const Cancellation& cancellation);

    const Config& config() const { return config_; }
    Compute& compute() const { return compute_; }

    /// [frames of a whole window, bins], valid until the context next encodes.
    ConstMatrixView features(std::span<const float> clip, Context& context) const;
    Matrix encode(ConstMatrixView features, Context& context) const {
        return encoder_.encode(features, context);
    }
    KeyValueCache project(const Matrix& states) const {
        return decoder_.projector().project(states.view());
    }
    /// Features, encoder and projector in one, for a fraction of the work when the clip is short.
    /// Only the clip and a margin are encoded; the rest of the window is silence encoded earlier.
    KeyValueCache encode_quickly(std::span<const float> clip, Context& context) const;
    KeyValueCache make_past() const { return decoder_.make_past(narrow_run); }
    const TextDecoder& decoder() const { return decoder_; }

private:
    /// What a window of silence leaves in each attention layer.
    struct Silence {
        FrozenCache in_encoder;
        FrozenCache projected;
    };

    MatrixView log_mel(std::span<const float> clip, std::size_t frames, Context& context) const;
    const Silence& silence(const Cancellation& cancellation) const;
    /// Opens `silence_` from the packed cache, if it is all there.
    bool open_silence() const;
    std::string silence_entry(std::string_view part) const;

    Config config_;
    Compute& compute_;
    std::shared_ptr<const PackedCache> cache_;  ///< May be null.
    WhisperLogMel log_mel_;
    Encoder encoder_;
    CrossDecoder decoder_;
    mutable std::mutex silence_mutex_;
    mutable std::optional<Silence> silence_;  ///< Made on first need, and then never changed.
};

}  // namespace earful::whisper
