#pragma once

#include <vector>

#include "models/layers/lstm.h"
#include "models/speech/conformer/config.h"
#include "support/word.h"

namespace earful::parakeet {

struct Config {
    /// From config.json. Throws Error for a variant that is not built here.
    explicit Config(const Settings& settings);

    std::size_t parameters() const {
        return encoder.parameters() + width * (8 * layers * width + 2 * vocabulary_size);
    }
    Token blank() const { return static_cast<Token>(vocabulary_size - 1); }

    conformer::Config encoder;
    std::size_t width;
    std::size_t layers;
    std::size_t vocabulary_size;  ///< With the blank.
    std::size_t most_tokens_a_frame;
    std::vector<std::size_t> durations;  ///< In frames.
};

/// A token-and-duration transducer. An LSTM sums up the text so far; joined with a frame, that
/// gives the next token, or a blank, and how many frames to move on. Immutable.
class Transducer {
public:
    struct State {
        std::vector<Lstm::State> layers;
        std::vector<float> prediction;
    };

    Transducer(const Checkpoint& checkpoint, const Config& config, Compute& compute);

    /// From the encoder's states to the frames that `join` takes: [any, width].
    std::vector<float> project(ConstMatrixView states) const {
        return frame_projection_.applied(states);
    }
    State start() const;
    void follow(Token token, State& state) const;
    /// Returns [frames, vocabulary + durations] in `scratch`.
    MatrixView join(ConstMatrixView frames, const State& state, MatrixScratch& scratch) const;

private:
    Linear frame_projection_;
    Linear embedding_;
    std::vector<Lstm> layers_;
    Linear prediction_projection_;
    Linear head_;
};

}  // namespace earful::parakeet
