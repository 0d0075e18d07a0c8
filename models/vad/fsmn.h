#pragma once

#include <optional>
#include <vector>

#include "models/layers/fsmn_memory.h"
#include "models/layers/linear.h"

namespace earful {

/// FireRedVAD's deep FSMN. Features [frames, 80] go through blocks of expand, ReLU, project and
/// memory, with skips from the second block on, and then two layers and a sigmoid.
/// It stays float at either precision, so that segments do not depend on that choice. Immutable.
class Fsmn {
public:
    /// One stream's history and scratch.
    struct State {
        std::vector<FsmnMemory::State> memories;
        std::vector<float> signal;
        MatrixScratch projected;
    };

    Fsmn(const Checkpoint& checkpoint, std::size_t features, Compute& compute);

    /// Speech comes first; an event model adds singing and music.
    std::size_t outputs() const { return head_.project.outputs(); }
    /// In frames.
    std::size_t lookahead() const;

    State start() const;
    /// Returns [frames now settled, outputs] probabilities, valid until the next call.
    /// With `last`, every frame is settled.
    ConstMatrixView advance(State& state, ConstMatrixView features, bool last) const;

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
