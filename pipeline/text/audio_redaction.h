#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

#include "audio/sound_writer.h"
#include "pipeline/text/marks.h"
#include "support/observer.h"

// Silences what is redacted in a recording, and checks that by listening.
namespace earful {

struct AudioRedactionOptions {
    std::filesystem::path recording{};
    std::string track{};  ///< As typed. Empty for the one that fits the transcript.
    Container container = Container::wav;
    bool beeps = false;
    bool keeps_picture = true;
    std::optional<Samples> margin{};  ///< See `margin_for`.
    /// If false, the transcript is taken on trust, and no speech model runs.
    bool listens = true;
    std::string speech_model{};  ///< Empty for the transcript's own if it is here, or the default.
    std::size_t threads = 0;
    ProgressSink progress{};                  ///< Of each listening, on the recording's clock.
    std::vector<Interval> silenced_before{};  ///< These stay silent, whatever the text now has.
};

/// A stretch that was silenced besides the transcript's marks.
struct FurtherSilence {
    Interval time;
    std::string label;
    std::string heard;  ///< Not to be shared. Empty for speech that has no words.
};

struct RedactedAudio {
    std::unique_ptr<DraftFile> draft;  ///< Whole, and for the caller to commit.
    std::vector<FurtherSilence> further;
    std::vector<std::string>
        made_rarer;  ///< Names that are heard more often than they are written.
};

/// Called once the recording has been heard, with what that found, and again for each attempt.
using DraftOpener = std::function<std::unique_ptr<DraftFile>(std::span<const FurtherSilence>)>;

/// How much more is silenced on either side of a word. Unless the options say, it is narrow only
/// where a model with exact times will listen.
Samples margin_for(const Document& document, const AudioRedactionOptions& options);

/// Throws, before any slow work, if the recording cannot be read or written exactly.
void check_recording(const AudioRedactionOptions& options);

/// Listens to the recording, silences the marks and all speech that the transcript does not account
/// for, and listens to those places again. `secrets` are phrases that must not be heard there.
/// Throws Error if no track fits the transcript, or if one of them still is.
RedactedAudio redact_audio(const Document& document, std::span<const Mark> marks,
                           const RedactionRequest& secrets, const AudioRedactionOptions& options,
                           const DraftOpener& open_draft, Observer& observer,
                           const Cancellation& cancellation);

}  // namespace earful
