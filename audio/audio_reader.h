#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "audio/decoder.h"
#include "audio/resampler.h"
#include "support/observer.h"

namespace earful {

/// A file or pipe as a stream of 16 kHz mono, with silence wherever its own clock skips.
/// Memory does not grow with its length.
class AudioReader {
public:
    /// `path` is "-" for standard input. Throws Error unless it yields at least one sample.
    AudioReader(const std::string& path, Observer& observer, const Cancellation& cancellation,
                const DecoderOptions& options = {});

    /// The next samples, valid until the next call. Empty only at the end.
    std::span<const float> read();

    /// The path as it was given.
    const std::string& source() const { return source_; }
    /// In Hz, at its start.
    int source_rate() const { return source_rate_; }
    /// How much `read` has returned so far.
    Samples position() const { return position_; }
    std::optional<Samples> stated_duration() const { return decoder_.stated_duration(); }

private:
    void advance();
    void convert(const AudioBlock& block);
    /// Ends a stretch of unbroken audio at one rate.
    void end_run();

    std::string source_;
    AudioDecoder decoder_;
    Observer& observer_;
    const Cancellation& cancellation_;
    std::optional<AudioBlock> waiting_;  ///< Decoded, and not yet converted.
    int source_rate_;
    std::optional<Resampler> resampler_;
    std::vector<float> mono_;
    std::vector<float> output_;
    Samples position_ = 0;
    bool ended_ = false;
    bool warned_of_damage_ = false;
};

}  // namespace earful
