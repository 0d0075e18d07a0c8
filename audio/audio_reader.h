#pragma once

#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "audio/decoder.h"
#include "audio/downmix.h"
#include "audio/resampler.h"
#include "audio/source_spool.h"
#include "support/observer.h"

namespace earful {

enum class Channels : bool { mixed, split };

/// A file or pipe as a stream at 16 kHz, with silence wherever its own clock skips.
/// Memory does not grow with its length.
class AudioReader {
public:
    static constexpr std::size_t most_lanes = 16;

    /// Throws Error unless it yields at least one sample.
    AudioReader(const AudioOrigin& origin, Observer& observer, const Cancellation& cancellation,
                const DecoderOptions& options = {}, Channels channels = Channels::mixed);

    /// Has `read` also pass on the source's own samples, and throw Error if their format changes.
    /// Call it first, on a reader with `DecoderOptions::exact`.
    void copy_to(SourceSpool& spool) { spool_ = &spool; }

    /// Has `read` give silence everywhere else.
    void keep_only(std::vector<Interval> times) { kept_ = joined_intervals(std::move(times)); }

    /// Has `read` give only that stretch, and throw Error if the audio ends before it. Call it
    /// first.
    void limit_to(Interval part) { part_ = part; }
    /// Makes a reader of one lane, which starts at the same moment, the second lane of this one.
    /// This one is then a live session's microphone, and that one its system audio. Call it first.
    void add_companion(std::unique_ptr<AudioReader> companion) {
        companion_ = std::move(companion);
    }
    bool has_companion() const { return companion_ != nullptr; }

    /// Has a `read` that waits, and all later ones, throw Cancelled. For any thread.
    void cancel() { cancellation_.request(); }
    /// Requested by that, or by the one that it was opened with.
    const Cancellation& cancellation() const { return cancellation_; }

    /// The first lane's next samples, valid until the next call. Empty only at the end.
    std::span<const float> read();
    /// One if the channels are mixed, or else as many as the source starts with.
    std::size_t lanes() const { return has_companion() ? 2 : lanes_.size(); }
    /// What the latest `read` gave for a lane. All are of one length.
    std::span<const float> lane(std::size_t index) const {
        return index < lanes_.size() ? lanes_[index].output
                                     : std::span(beside_).first(lanes_[0].output.size());
    }

    /// The origin's name.
    const std::string& source() const { return source_; }
    Track track() const { return decoder_.track(); }
    /// At its start.
    const SoundFormat& source_format() const { return format_; }
    /// Whether it comes through a pipe, and so perhaps as it is spoken.
    bool is_stream() const { return !decoder_.seekable(); }
    /// How much `read` has returned so far.
    Samples position() const { return std::max<Samples>(0, position_ - origin()); }
    /// Where on the source's clock that began.
    Samples origin() const { return part_.start; }
    /// Once `read` has ended: that of the source, as far as it is known.
    Samples whole_length() const {
        return ended_ ? position_ : std::max(position_, stated_duration().value_or(0));
    }
    std::optional<Samples> stated_duration() const { return decoder_.stated_duration(); }
    /// What could not be decoded so far. In a file that is cut short, the last lies past the end.
    const std::vector<Interval>& damage() const { return damage_; }

private:
    struct Lane {
        std::optional<Downmixer> mixer;
        std::optional<Resampler> resampler;
        std::vector<float> output;
    };

    void read_block();
    void read_companion();
    void advance();
    void silence_what_is_not_kept();
    void convert(const AudioBlock& block);
    void copy(const AudioBlock& block);
    /// Ends a stretch of unbroken audio of one format.
    void end_run();
    Samples produced() const { return position_ + std::ssize(lanes_.front().output); }
    void note_damage(Samples length);

    std::string source_;
    Cancellation cancellation_;
    AudioDecoder decoder_;
    Observer& observer_;
    std::optional<AudioBlock> waiting_;  ///< Decoded, and not yet converted.
    SoundFormat format_;
    SourceSpool* spool_ = nullptr;
    std::vector<Lane> lanes_;
    std::vector<float> mono_;
    std::unique_ptr<AudioReader> companion_;
    std::vector<float> beside_;  ///< Its samples, from the start of the latest block on.
    Interval part_{0, std::numeric_limits<Samples>::max()};
    Samples position_ = 0;  ///< On the source's clock.
    bool ended_ = false;
    std::vector<Interval> damage_;
    std::optional<std::vector<Interval>> kept_;
};

}  // namespace earful
