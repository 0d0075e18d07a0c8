#pragma once

#include <cstddef>

#include "models/checkpoint/settings.h"
#include "models/layers/key_value_cache.h"
#include "support/clock.h"

namespace earful::whisper {

/// One encoder state, and one step of the timestamp tokens: two feature frames.
inline constexpr Samples samples_per_position = milliseconds(20);

/// The encoder's or the decoder's sizes.
struct StackConfig {
    std::size_t layers = 0;
    AttentionShape attention;
    std::size_t hidden_width = 0;
    std::size_t positions = 0;
};

struct Config {
    /// From config.json. Throws Error for sizes that make no sense.
    explicit Config(const Settings& settings);

    Samples window() const {
        return static_cast<Samples>(encoder.positions) * samples_per_position;
    }

    std::size_t mel_bins;
    std::size_t width;
    std::size_t vocabulary_size;
    bool tied_embedding;
    StackConfig encoder;
    StackConfig decoder;
};

}  // namespace earful::whisper
