#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "models/checkpoint/checkpoint.h"
#include "models/kernels/compute.h"
#include "models/kernels/matrix.h"

namespace earful {

/// An FSMN's memory: each frame plus a learnt, per-channel filter over its past and its future.
/// Frames outside the stream count as zero. Immutable; each stream has a `State`.
class FsmnMemory {
public:
    struct State {
        std::vector<float> frames;  ///< The past that is still needed, then frames not yet output.
        std::vector<float> skips;   ///< One row for each frame not yet output.
    };

    /// Reads `<name>.lookback_filter.weight`, and the lookahead filter if there is one.
    FsmnMemory(const Checkpoint& checkpoint, const std::string& name, std::size_t channels,
               Compute& compute);

    /// In frames: how far output lags behind input.
    std::size_t lookahead() const { return lookahead_; }

    State start() const;
    /// `signal` holds one skip connection for each row of `frames`. It is replaced by skip + memory
    /// for the frames whose future is now known, which with `last` is all that remain.
    void advance(State& state, ConstMatrixView frames, bool last, std::vector<float>& signal) const;

private:
    void append_taps(const Checkpoint& checkpoint, const std::string& name);

    Compute* compute_;
    std::size_t channels_;
    std::size_t lookback_ = 0;  ///< Not counting the present frame.
    std::size_t lookahead_ = 0;
    std::vector<float> taps_;  ///< [lookback + 1 + lookahead, channels]
};

}  // namespace earful
