#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "features/mel_filterbank.h"

namespace earful {

/// Whisper's log-mel: 25 ms Hann windows centred on every 10 ms. Immutable, so threads may each
/// analyse a part of one clip.
class WhisperLogMel {
public:
    static constexpr std::size_t hop = 160;

    explicit WhisperLogMel(std::size_t bins);

    std::size_t bins() const { return filters_.bins(); }

    /// Fills `frames`, [any, bins], with log10 energies from `first_frame` on. The clip is padded
    /// with silence to `padded_length` samples, and then mirrored at both ends.
    void analyse(std::span<const float> clip, std::size_t padded_length, std::size_t first_frame,
                 std::span<float> frames) const;

    /// Floors a whole clip's frames at 80 dB below their peak, and scales them to about [-1, 1].
    static void normalise(std::span<float> frames);

private:
    MelFilterbank filters_;
    std::vector<float> window_;
};

}  // namespace earful
