#pragma once

#include "models/layers/cross_decoder.h"
#include "models/speech/conformer/encoder.h"

// Canary's sizes and layers.
namespace earful::canary {

struct Config {
    /// From config.json. Throws Error for a variant that is not built here.
    explicit Config(const Settings& settings);

    std::size_t parameters() const {
        return encoder.parameters() + decoder.weights(8) + vocabulary_size * decoder.width;
    }

    conformer::Config encoder;
    StackConfig decoder;
    std::size_t positions;
    std::size_t vocabulary_size;
    bool tied_embedding;
};

/// A FastConformer, and a transformer decoder that attends to its states. Immutable.
struct Network {
    Network(const Checkpoint& checkpoint, const Config& config, Compute& compute,
            const Cancellation& cancellation);

    conformer::Encoder encoder;
    CrossDecoder decoder;
};

}  // namespace earful::canary
