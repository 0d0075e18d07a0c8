#pragma once

#include <cstddef>

#include "models/layers/stack.h"
#include "support/clock.h"

// Whisper's sizes, from its config.json.
namespace earful::whisper {

/// One encoder state, and one step of the timestamp tokens: two feature frames.
inline constexpr Samples samples_per_position = milliseconds(20);

/// The encoder's or the decoder's sizes.
struct Stack : StackConfig {
    Stack(const Settings& settings, const std::string& name, const std::string& positions_key);

    std::size_t positions;
};

struct Config {
    /// From config.json. Throws Error for sizes that make no sense.
    explicit Config(const Settings& settings);

    Samples window() const {
        return static_cast<Samples>(encoder.positions) * samples_per_position;
    }

    std::size_t parameters() const {
        return encoder.weights(4) + decoder.weights(8) + vocabulary_size * width;
    }

    std::size_t mel_bins;
    std::size_t width;
    std::size_t vocabulary_size;
    bool tied_embedding;
    Stack encoder;
    Stack decoder;
};

}  // namespace earful::whisper
