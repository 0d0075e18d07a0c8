#pragma once

#include <cstddef>
#include <span>

#include "audio/sound_format.h"
#include "support/clock.h"

namespace earful {

/// A run of audio at the source's own rate. Both rate and channels may change between blocks.
struct AudioBlock {
    std::span<const float> interleaved;  ///< Full scale is 1.
    std::size_t channels = 0;
    int rate = 0;
    /// How much the source's clock skips before this block: audio that starts after the video, a
    /// recorder that stopped sending, or damage.
    Samples silence_before = 0;
    /// Whether data just before this block could not be decoded.
    bool follows_damage = false;
    SampleType type = SampleType::s16;
    /// The same samples with nothing rounded away, if they were asked for.
    std::span<const double> exact{};
};

}  // namespace earful
