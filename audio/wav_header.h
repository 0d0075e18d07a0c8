#pragma once

#include <cstdint>
#include <optional>

#include "audio/decoder.h"
#include "support/file.h"

namespace earful {

/// What FFmpeg misses in a WAV's header: that the file is big-endian, or cut short.
struct WavHeader {
    /// Set for big-endian PCM, which is then read as raw samples from `data_start`.
    std::optional<RawFormat> big_endian;
    std::uint64_t data_start = 0;
    std::uint64_t data_bytes = 0;
    /// What it should last, if it is cut short.
    std::optional<Samples> duration;
};

/// Nothing unless `file` is a regular file in RIFF or RIFX with a format and data.
std::optional<WavHeader> read_wav_header(const File& file);

}  // namespace earful
