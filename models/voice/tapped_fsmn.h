#pragma once

#include <array>
#include <optional>

#include "models/voice/fsmn.h"

namespace earful {

/// An FSMN's probabilities. If it is FireRedVAD, two small networks of our own can read what its
/// blocks hold, and neither adds to its lookahead. Immutable.
class TappedFsmn {
public:
    /// Both are only for a network that `has_voice_check`.
    struct Uses {
        /// FireRedVAD takes barks, crows and engines for speech. One more column then says how
        /// surely a sound that it accepted is a voice.
        bool checks_voices = false;
        /// It also blurs the edges of speech, and loses it in noise. The network that corrects
        /// that also gets half of the say in the voice check.
        bool corrects_edges = false;
    };

    /// The blocks whose outputs the voice check reads, side by side.
    static constexpr std::array<std::size_t, 4> checked_blocks{1, 3, 5, 7};

    /// One stream's history and scratch.
    struct State {
        /// Frames that wait for the same frames of a later stage.
        struct Waiting {
            std::array<std::vector<float>, checked_blocks.size()> blocks;
            std::vector<float> features;
            /// For each frame, a correction of the logit and then a logit that it is a voice.
            std::vector<float> edges;
        };

        Uses uses;
        Fsmn::State model;
        Fsmn::State edges;
        Waiting waiting;
        MatrixScratch joined;
    };

    TappedFsmn(const Checkpoint& checkpoint, std::size_t inputs, Compute& compute,
               Quantise quantise);

    const Fsmn& model() const { return model_; }
    bool has_voice_check() const { return check_.has_value(); }

    State start(Uses uses) const;
    /// Returns [frames now settled, outputs] probabilities, valid until the next call.
    /// With `last`, every frame is settled.
    ConstMatrixView advance(State& state, ConstMatrixView features, bool last) const;
    /// The frames that are not yet settled, as if the stream ended now. They lie in `scratch`.
    ConstMatrixView preview(const State& state, State& scratch) const;

private:
    struct VoiceCheck {
        Linear hidden;
        Linear output;
    };

    void find_edges(State& state, ConstMatrixView block, bool last) const;
    MatrixView with_voice_check(State& state, ConstMatrixView logits) const;

    Compute& compute_;
    Fsmn model_;
    std::optional<VoiceCheck> check_;
    std::optional<Fsmn> edges_;
};

}  // namespace earful
