#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "features/mel_filterbank.h"

namespace earful {

/// NeMo's log-mel: pre-emphasis, then 25 ms Hann windows centred on every 10 ms. Immutable, so
/// threads may each analyse a part of one clip.
class NemoLogMel {
public:
    static constexpr std::size_t hop = 160;

    explicit NemoLogMel(std::size_t bins);

    std::size_t bins() const { return filters_.bins(); }

    /// Fills `frames`, [any, bins], with natural logarithms from `first_frame` on. Silence lies on
    /// both sides of the clip.
    void analyse(std::span<const float> clip, std::size_t first_frame,
                 std::span<float> frames) const;

    /// Gives each bin a mean of 0 and a deviation of 1 over a whole clip of two frames or more.
    void normalise(std::span<float> frames) const;

private:
    MelFilterbank filters_;
    std::vector<float> window_;
};

}  // namespace earful
