#pragma once

#include <span>
#include <vector>

#include "models/speech/qwen3_asr/decoder.h"
#include "models/speech/qwen3_asr/encoder.h"

namespace earful::qwen3_asr {

struct Network {
    /// `config` must outlive this object. `output` is as for the decoder.
    Network(const Checkpoint& checkpoint, const Config& sizes,
            const std::optional<LinearSource>& output, Compute& where,
            const Cancellation& cancellation)
        : config(sizes),
          compute(where),
          encoder(checkpoint, sizes, where, cancellation),
          decoder(checkpoint, sizes, output, where, cancellation) {}

    const Config& config;
    Compute& compute;
    Encoder encoder;
    Decoder decoder;
};

/// What a clip's audio becomes in a prompt.
class AudioEmbeddings {
public:
    /// Encodes only the windows whose features have changed since the last call: the last one, and
    /// all if the clip has a new peak. Returns how many embeddings are as they were.
    std::size_t update(const Network& network, std::span<const float> clip, Context& context);
    /// [any, the decoder's width]
    ConstMatrixView rows() const { return {values_, width_}; }

private:
    std::vector<float> features_;
    std::vector<float> values_;
    std::size_t width_ = 1;
};

}  // namespace earful::qwen3_asr
