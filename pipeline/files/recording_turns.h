#pragma once

#include <functional>

#include "audio/audio_reader.h"
#include "pipeline/speakers/speaker_plan.h"

namespace earful {

/// Reads `audio` to its end, and gives its turns, smoothed. `on_read` gets the sum of its lanes.
std::vector<SpeakerTurn> turns_of_recording(
    AudioReader& audio, const SpeakerPlan& plan,
    const std::function<void(std::span<const float>)>& on_read, const Context& context);

}  // namespace earful
