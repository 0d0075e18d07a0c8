#pragma once

#include <filesystem>
#include <vector>

#include "pipeline/transcript/formats/presentation.h"
#include "pipeline/transcript/transcript.h"
#include "support/observer.h"

// A page must not say aloud what was edited out of its text. The rule is that of redacted audio.
namespace earful {

/// The times of what was `heard` that `written` does not account for, such as a changed name.
std::vector<Interval> unwritten_times(const Transcript& written, const Transcript& heard);

/// Whether the file is just as `transcribe` wrote it into its folder, so that it needs no check.
bool is_as_transcribed(const std::filesystem::path& transcript);

/// Listens to the presentation's recordings, and gives it those times as its `silences`. Throws
/// Error if the transcript's words are not spoken in them.
void check_page_sound(const Transcript& transcript, Presentation& presentation, Observer& observer,
                      const ProgressSink& progress = {});

}  // namespace earful
