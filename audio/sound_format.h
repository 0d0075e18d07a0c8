#pragma once

#include <cstddef>
#include <cstdint>

namespace earful {

enum class SampleType : std::uint8_t { u8, s16, s24, s32, f32, f64 };

/// How a source stores its audio. A lossy codec counts as 16 bits.
struct SoundFormat {
    int rate = 0;
    std::size_t channels = 0;
    SampleType type = SampleType::s16;
};

}  // namespace earful
