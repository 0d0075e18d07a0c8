#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

#include "audio/audio_block.h"
#include "audio/byte_source.h"
#include "support/clock.h"

namespace earful {

/// Samples with no header.
struct RawFormat {
    std::string encoding = "s16le";  ///< As FFmpeg names it.
    int rate = sample_rate;
    int channels = 1;

    bool operator==(const RawFormat&) const = default;
};

struct DecoderOptions {
    /// Start a pipe from as little input as will do, because the rest may not be spoken yet.
    bool prompt = false;
    std::optional<RawFormat> raw{};
    /// A number from 1 among the audio tracks, or a language tag. Empty for the main one.
    std::string track{};
    bool exact = false;  ///< Fill in `AudioBlock::exact`.
};

/// One of a file's audio tracks.
struct Track {
    std::size_t number = 1;  ///< From 1.
    std::size_t count = 1;
};

/// Decodes one audio track of anything that FFmpeg reads, a block at a time.
class AudioDecoder {
public:
    /// Throws Error when there is no audio to decode.
    AudioDecoder(const AudioOrigin& origin, const Cancellation& cancellation,
                 DecoderOptions options = {});
    AudioDecoder(const AudioDecoder&) = delete;
    AudioDecoder& operator=(const AudioDecoder&) = delete;
    ~AudioDecoder();

    /// The next block, valid until the next call, or nothing at the end.
    std::optional<AudioBlock> next();

    /// As messages call it.
    std::string name() const { return source_.name(); }
    Track track() const { return track_; }
    /// From the container's header, which may be wrong: good for progress only.
    std::optional<Samples> stated_duration() const { return stated_duration_; }
    bool seekable() const { return source_.seekable(); }
    /// Once the audio has ended: if it was cut short, about how much is missing.
    std::optional<Samples> missing() const;

private:
    struct State;

    ByteSource source_;
    DecoderOptions options_;
    std::unique_ptr<State> state_;
    Track track_;
    std::optional<Samples> stated_duration_;
};

}  // namespace earful
