#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "audio/decoder.h"
#include "audio/resampler.h"
#include "support/observer.h"

namespace earful {

/// A file or pipe as a stream of 16 kHz mono. Memory does not grow with its length.
class AudioReader {
public:
    /// `path` is "-" for standard input. Throws Error unless it yields at least one sample.
    AudioReader(const std::string& path, Observer& observer, const Cancellation& cancellation);

    /// The next samples, valid until the next call. Empty only at the end.
    std::span<const float> read();

    /// The path as it was given.
    const std::string& source() const { return source_; }
    /// How much `read` has returned so far.
    Samples position() const { return position_; }
    std::optional<Samples> stated_duration() const { return decoder_.stated_duration(); }

private:
    void convert(const AudioBlock& block);
    void end();

    std::string source_;
    AudioDecoder decoder_;
    Observer& observer_;
    std::optional<AudioBlock> first_block_;  ///< Decoded early, to prove that there is audio.
    std::optional<Resampler> resampler_;
    std::vector<float> mono_;
    std::vector<float> output_;
    Samples position_ = 0;
    bool ended_ = false;
};

}  // namespace earful
