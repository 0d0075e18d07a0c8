#pragma once

#include <functional>
#include <string>

#include "audio/sound_writer.h"
#include "audio/source_spool.h"
#include "pipeline/segments/segmentation.h"

// Writes speech out as audio, from the source's own samples. The spool must outlive these.
namespace earful {

/// The file for a recording's clip, numbered from 1.
std::string clip_name(const std::string& stem, std::size_t number, Container container);

/// A file for each speech segment, untouched.
class ClipCutter {
public:
    struct Clip {
        Interval time;
        SourceFrame first = 0;
        SourceFrame end = 0;
    };
    /// Gives the draft for a clip's number, from 1.
    using Opener = std::function<std::unique_ptr<DraftFile>(std::size_t number)>;
    using Publisher = std::function<void(DraftFile&)>;

    ClipCutter(SourceSpool& spool, Container container, Opener open, Publisher publish)
        : spool_(spool),
          container_(container),
          open_(std::move(open)),
          publish_(std::move(publish)) {}

    void take(const Findings& findings);
    const std::vector<Clip>& clips() const { return clips_; }
    /// CSV, for files that `clip_name` named.
    std::string manifest(const std::string& stem, const std::string& source) const;

private:
    SourceSpool& spool_;
    Container container_;
    Opener open_;
    Publisher publish_;
    std::vector<Clip> clips_;
};

/// One file in which no pause between speech segments is longer than `kept_silence`. What is kept
/// of a pause is its two ends. Only 5 ms on either side of each join are changed, by a fade.
class SilenceTrimmer {
public:
    SilenceTrimmer(SourceSpool& spool, SoundWriter writer, Samples kept_silence)
        : spool_(spool), writer_(std::move(writer)), margin_(kept_silence / 2) {}

    void take(const Findings& findings);
    /// The first frame that it may still want.
    SourceFrame needs_from(Samples settled) const;
    std::unique_ptr<DraftFile> finish();

private:
    /// Writes as much of the piece as is sure not to be faded, or with `is_whole` all of it.
    void write(bool is_whole);

    SourceSpool& spool_;
    SoundWriter writer_;
    Samples margin_;
    std::optional<Interval> piece_;  ///< Unbroken audio, which the next segment may yet extend.
    SourceFrame written_ = 0;
};

}  // namespace earful
