#pragma once

#include <span>

#include "pipeline/text/document.h"

// Subtitles may come early or late, or drift. Their cues are moved whole, since only a cue tells of
// words that no recogniser hears, such as those under another voice.
namespace earful {

/// Whether it has only the times of cues, which were not taken from its recording by Earful.
bool may_be_out_of_step(const Transcript& transcript);

/// Moves each cue to where it and its neighbours are heard, and widens one that cuts off its own
/// words. Cues that overlap go on doing so, one that is not heard gets a gap over it, and those
/// that come before the recording are dropped. `voices` are the channels that were heard apart.
/// Returns whether any cue was moved.
bool bring_into_step(Transcript& transcript, std::span<const Document> voices);

}  // namespace earful
