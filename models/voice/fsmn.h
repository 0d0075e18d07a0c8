#pragma once

#include <optional>
#include <vector>

#include "models/layers/fsmn_memory.h"
#include "models/layers/linear.h"
#include "models/voice/tapped_networks.h"

namespace earful {

/// FireRedVAD's deep FSMN. Features [frames, 80] go through blocks of expand, ReLU, project and
/// memory, with skips from the second block on, and then two layers and a sigmoid.
/// It stays float at either precision, so that segments do not depend on that choice. Immutable.
class Fsmn {
public:
    /// One stream's history and scratch.
    struct State {
        std::vector<FsmnMemory::State> memories;
        /// Each tapped block's frames that have not yet come out of the last. Empty unless a
        /// tapped network runs.
        std::vector<std::vector<float>> taps;
        bool checks_voices = false;
        bool finds_faint_speech = false;
        std::vector<float> signal;
        MatrixScratch checked;
        MatrixScratch projected;
    };

    /// The first block and the head are never quantised.
    Fsmn(const Checkpoint& checkpoint, std::size_t features, Compute& compute,
         Quantise quantise = Quantise::never);

    /// Speech comes first; an event model adds singing and music.
    std::size_t outputs() const { return head_.project.outputs(); }
    /// In frames.
    std::size_t lookahead() const;

    bool has_voice_check() const { return tapped_ != nullptr; }

    /// With `checks_voices`, results have one more column: how surely the sound is a voice. That
    /// and `finds_faint_speech` are only for a network that has a voice check.
    State start(bool checks_voices = false, bool finds_faint_speech = false) const;
    /// Returns [frames now settled, outputs] probabilities, valid until the next call.
    /// With `last`, every frame is settled.
    ConstMatrixView advance(State& state, ConstMatrixView features, bool last) const;

    /// The frames that are not yet settled, as if the stream ended now. They lie in `scratch`.
    ConstMatrixView preview(const State& state, State& scratch) const;

private:
    struct Bottleneck {
        Linear expand;
        Linear project;
    };
    struct Block {
        Bottleneck layers;
        FsmnMemory memory;
    };

    MatrixView apply(const Bottleneck& layers, ConstMatrixView input, Activation activation,
                     State& state) const;

    MatrixView with_tapped_networks(ConstMatrixView logits, State& state) const;

    Compute& compute_;
    std::size_t channels_;
    std::vector<Block> blocks_;
    Bottleneck head_;
    std::unique_ptr<TappedNetworks> tapped_;
};

}  // namespace earful
