#pragma once

#include <filesystem>

#include "audio/sound_writer.h"
#include "pipeline/formats/cues.h"
#include "pipeline/text/marks.h"
#include "support/cancellation.h"

namespace earful {

/// That part of the text, with each mark's label in its place.
std::string redacted_text(const Document& document, std::span<const Mark> marks, TextSpan part);

/// It names `source` as its audio. Speakers' names become numbers. The document must have times.
Transcript redacted_transcript(const Document& document, std::span<const Mark> marks,
                               const std::string& source);

struct RedactionOutput {
    std::filesystem::path folder;
    std::vector<std::string> formats{"json"};
    CueLimits cues{};
    std::filesystem::path audio{};  ///< The recording to redact too, if any.
    Container container = Container::wav;
    bool beeps = false;
    Samples margin = milliseconds(350);
};

/// What to silence for each mark: its time, the nearer part of the pauses around it, and a margin.
std::vector<Interval> times_to_silence(const Document& document, std::span<const Mark> marks,
                                       Samples margin);

/// Throws, before any slow work, for output that could not be made.
void check_redaction_output(const Document& document, const RedactionOutput& output);

/// Writes files that are safe to share, and returns their paths. They replace an earlier
/// redaction's, and nothing else. `terms` are kept out of their names. Throws Error.
std::vector<std::filesystem::path> write_redaction(
    const Document& document, std::span<const Mark> marks, std::span<const std::string> terms,
    const RedactionOutput& output, Observer& observer, const Cancellation& cancellation);

}  // namespace earful
