#pragma once

#include <array>
#include <memory>

#include "models/layers/linear.h"

namespace earful {

/// FireRedVAD takes barks, crows and engines for speech. This small network of our own reads what
/// its blocks hold, and says how surely a sound that it accepted is a voice. Immutable.
class VoiceCheck {
public:
    /// Those whose outputs it reads, side by side.
    static constexpr std::array<std::size_t, 4> tapped_blocks{1, 3, 5, 7};

    /// Null unless the checkpoint is the one that it was trained on.
    static std::unique_ptr<VoiceCheck> for_checkpoint(const Checkpoint& checkpoint,
                                                      Compute& compute);

    /// `taps` is [frames, all tapped channels], and `logits` [frames, 1].
    void apply(ConstMatrixView taps, MatrixView logits) const;

private:
    VoiceCheck(Linear hidden, Linear output)
        : hidden_(std::move(hidden)), output_(std::move(output)) {}

    Linear hidden_;
    Linear output_;
};

}  // namespace earful
