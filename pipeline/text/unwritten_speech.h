#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "models/kernels/compute.h"
#include "pipeline/transcript/formats/presentation.h"
#include "pipeline/transcript/transcript.h"
#include "support/observer.h"

// Sound that goes out with a text, as in a page or a data set, must not say what was edited out of
// that text. The rule is that of redacted audio.
namespace earful {

/// Empty ones are chosen by the transcript.
struct ListeningChoices {
    std::string model{};
    std::string track{};
    std::size_t threads = 0;
    Precision precision = Precision::int8;
    ProgressSink progress{};
    bool moves_cues = false;  ///< Subtitles are first brought into step with the speech.
};

/// The times of what recordings that start together say, and the transcript does not account for,
/// such as a changed name, and of its echo. Names that are heard, and are nowhere in the text, are
/// added to `edited_out`. Throws Error if the transcript's words are not spoken.
std::vector<Interval> listen_for_unwritten(Transcript& transcript,
                                           std::span<const std::filesystem::path> recordings,
                                           const ListeningChoices& choices, Observer& observer,
                                           const Cancellation& cancellation);

/// Gives the presentation those times as its `silences`.
void check_page_sound(Transcript& transcript, Presentation& presentation, Observer& observer,
                      const ListeningChoices& choices = {});

/// The same when the recordings have just been `heard`. It listens again only to channels that
/// were mixed, and may have hidden each other.
void check_page_sound(Transcript& transcript, const Transcript& heard, Presentation& presentation,
                      Observer& observer, const ListeningChoices& choices);

}  // namespace earful
