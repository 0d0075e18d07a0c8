#pragma once

#include <string>

#include "pipeline/transcript/formats/presentation.h"
#include "pipeline/transcript/transcript.h"

namespace earful {

/// A web page in one file, on which a click on a word plays it. It holds the recording's sound only
/// where the transcript has segments or gaps, so a sentence that was deleted cannot be heard.
/// Throws Error if the recording cannot be read.
std::string to_html(const Transcript& transcript, const Presentation& presentation);

/// What such a page plays of its recordings.
std::vector<Interval> page_sound_times(const Transcript& transcript,
                                       const Presentation& presentation);

bool page_holds_sound(std::string_view page);
/// The page as it would be with no recording.
std::string page_without_sound(std::string page);

}  // namespace earful
