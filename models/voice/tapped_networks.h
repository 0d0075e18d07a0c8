#pragma once

#include <array>
#include <memory>

#include "models/layers/linear.h"

namespace earful {

/// Two small networks of our own, which read what FireRedVAD's blocks hold. Each takes `taps` as
/// [frames, all tapped channels] and `logits` as [frames, 1]. Immutable.
class TappedNetworks {
public:
    /// Those whose outputs they read, side by side.
    static constexpr std::array<std::size_t, 4> tapped_blocks{1, 3, 5, 7};

    /// Null unless the checkpoint is the one that they were trained on.
    static std::unique_ptr<TappedNetworks> for_checkpoint(const Checkpoint& checkpoint,
                                                          Compute& compute);

    /// FireRedVAD takes barks, crows and engines for speech. This says how surely a sound that it
    /// accepted is a voice.
    void check_voices(ConstMatrixView taps, MatrixView logits) const;
    /// It also loses speech in noise. This corrects its own
    /// `logits`.
    void raise_faint_speech(ConstMatrixView taps, MatrixView logits) const;

private:
    struct Network {
        Linear hidden;
        Linear output;

        void apply(ConstMatrixView taps, MatrixView logits) const;
    };

    TappedNetworks(Network check, Network faint)
        : check_(std::move(check)), faint_(std::move(faint)) {}

    Network check_;
    Network faint_;
};

}  // namespace earful
