#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "audio/byte_source.h"
#include "audio/decoder.h"

// What FFmpeg misses, or takes on trust, in the layout of a file. Offsets are the source's.
namespace earful {

struct ChunkRules;

/// The samples of a WAV, RF64, Wave64, AIFF or CAF, as its header states them.
struct SampleChunk {
    const ChunkRules* rules = nullptr;
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    /// Set for big-endian WAV, which must be read as raw samples.
    std::optional<RawFormat> big_endian{};
    /// How long a WAV claims to be, unless its writer could not know.
    std::optional<Samples> duration{};
    bool is_mono_wav = false;
    // Where the size stands, and in how many bytes.
    std::uint64_t size_at = 0;
    std::size_t size_width = 0;

    /// What must stand at `size_at` for the chunk to end at `real_end`, or as late as it can.
    std::string size_field(std::uint64_t real_end) const;
};

std::optional<SampleChunk> find_sample_chunk(ByteSource& source, std::uint64_t file_start);

struct Sequel {
    /// The header understates the size, as when its recorder crashed.
    bool is_more_samples = false;
    /// Another file was joined on there.
    std::optional<std::uint64_t> next_file{};
};

Sequel what_follows(ByteSource& source, const SampleChunk& chunk);

/// Whether it is an MP4 or a CAF whose index may come after its audio.
bool needs_seeking(ByteSource& source);

/// Where another file was joined on after an MP4 or a Matroska, which state their lengths. The
/// source must be seekable.
std::optional<std::uint64_t> file_joined_after(ByteSource& source, std::uint64_t file_start);

/// Ogg, FLAC and streamed Matroska state no length in bytes, so a file that is joined on must be
/// watched for.
struct Opening {
    std::string bytes;      ///< That such a file starts with, and nothing else does.
    std::uint64_t end = 0;  ///< Of this file's own.
};

std::optional<Opening> opening_of(ByteSource& source, std::uint64_t file_start);

}  // namespace earful
