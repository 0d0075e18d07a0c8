#pragma once

#include <span>
#include <string>
#include <vector>

#include "models/decoding/candidates.h"
#include "models/speech/parakeet/transducer.h"

// One step of a walk through a clip's frames.
namespace earful::parakeet {

/// The tokens of one walk.
struct Path {
    /// Tokens from `first` to before `last` that a hint put in place of likelier ones.
    struct Hinted {
        std::size_t first = 0;
        std::size_t last = 0;
        std::string term;
    };

    std::vector<Token> tokens;
    std::vector<Interval> times;
    std::vector<float> probabilities;
    std::vector<Hinted> hinted;
    bool cut_off = false;
};

/// How far a walk has come.
struct Place {
    Transducer::State state;
    std::size_t frame = 0;
    std::size_t at_this_frame = 0;  ///< Tokens.
};

/// What the model would do next at a place.
struct Outlook {
    std::span<const float> logits;  ///< Of each token, and last the blank.
    Token best = 0;
    float probability = 0;     ///< Of that token, unless it is the blank.
    std::size_t duration = 0;  ///< In frames.

    /// How much less likely than the best a token is, as a logarithm.
    float regret_of(Token token) const { return logits[best] - logits[token]; }
};

/// The references must outlive it.
class Stepper {
public:
    /// No token of `suppressed` is ever the best.
    Stepper(const Transducer& transducer, const Config& config, const Kernels& kernels,
            std::vector<Token> suppressed);

    Token blank() const { return config_->blank(); }
    Place start() const { return {transducer_->start()}; }
    /// The result lies in `scratch`.
    Outlook look(ConstMatrixView frames, const Place& place, MatrixScratch& scratch) const;
    /// Moves on with any token, at the outlook's pace and with its probability.
    void take(Token token, const Outlook& outlook, Place& place, Path& path) const;

private:
    const Transducer* transducer_;
    const Config* config_;
    const Kernels* kernels_;
    TokenRules rules_;
};

}  // namespace earful::parakeet
