#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "support/cancellation.h"
#include "support/clock.h"

namespace earful {

/// A run of audio at the source's own rate. Both rate and channels may change between blocks.
struct AudioBlock {
    std::span<const float> interleaved;  ///< Full scale is 1.
    std::size_t channels = 0;
    int rate = 0;
    /// How much the container's clock skips before this block: audio that starts after the video,
    /// a recorder that stopped sending, or packets that were lost.
    Samples silence_before = 0;
};

/// Samples with no header.
struct RawFormat {
    std::string encoding = "s16le";  ///< As FFmpeg names it.
    int rate = sample_rate;
    int channels = 1;
};

struct DecoderOptions {
    /// Start from as little input as will do, because the rest has not been spoken yet.
    bool prompt = false;
    std::optional<RawFormat> raw;
};

/// Decodes the main audio track of anything that FFmpeg reads, a block at a time.
class AudioDecoder {
public:
    /// `path` is "-" for standard input. Throws Error when there is no audio to decode.
    AudioDecoder(const std::string& path, const Cancellation& cancellation,
                 const DecoderOptions& options = {});
    ~AudioDecoder();

    /// The next block, valid until the next call, or nothing at the end.
    std::optional<AudioBlock> next();

    /// The path, or "standard input".
    std::string name() const;
    /// From the container's header, which may be wrong: good for progress only.
    std::optional<Samples> stated_duration() const;
    bool seekable() const;
    /// Whether some of the input so far could not be decoded and was left out.
    bool skipped_damage() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace earful
