#pragma once

#include "pipeline/transcript/formats/cues.h"

namespace earful {

/// Takes cues in order, with the times of their speech, and gives each the time to be read in, as
/// far as `end` and its neighbours allow. They then never overlap.
void time_cues(std::vector<Cue>& cues, Samples end, const CueLimits& limits);

}  // namespace earful
