#pragma once

#include <span>

#include "pipeline/text/document.h"

namespace earful {

/// Subtitles may come early or late, or drift. If a word of a transcript that has no word times is
/// heard outside its segment, this aligns the transcript with the `voices`, one for each channel
/// that was heard apart, and returns true. Where its words are not heard, it gets a gap.
bool bring_into_step(Transcript& transcript, std::span<const Document> voices);

}  // namespace earful
