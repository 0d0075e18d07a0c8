#pragma once

#include <functional>
#include <vector>

#include "models/layers/fsmn_memory.h"
#include "models/layers/linear.h"

namespace earful {

/// FireRedVAD's deep FSMN. Features [frames, inputs] go through blocks of expand, ReLU, project and
/// memory, with skips from the second block on, and then two layers. Immutable.
class Fsmn {
public:
    /// One stream's history and scratch.
    struct State {
        std::vector<FsmnMemory::State> memories;
        std::vector<float> signal;
        MatrixScratch projected;
    };
    /// Gets the frames that have just come out of a block, [frames, channels].
    using Tap = std::function<void(std::size_t block, ConstMatrixView frames)>;

    /// The first block and the head are never quantised.
    Fsmn(const Checkpoint& checkpoint, std::size_t inputs, Compute& compute,
         Quantise quantise = Quantise::never);

    std::size_t inputs() const { return blocks_.front().layers.expand.inputs(); }
    std::size_t channels() const { return channels_; }
    /// Speech comes first; an event model adds singing and music.
    std::size_t outputs() const { return head_.project.outputs(); }
    /// In frames.
    std::size_t lookahead() const;

    State start() const;
    /// Returns [frames now settled, outputs] logits, which lie in `state` until the next call.
    /// With `last`, every frame is settled.
    MatrixView advance(State& state, ConstMatrixView features, bool last,
                       const Tap& tap = {}) const;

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

    Compute& compute_;
    std::size_t channels_;
    std::vector<Block> blocks_;
    Bottleneck head_;
};

}  // namespace earful
