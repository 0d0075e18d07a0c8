#pragma once

#include <functional>

#include "audio/audio_reader.h"
#include "models/speech_detector.h"
#include "pipeline/files/window_packer.h"

// From a recording to its windows of speech.
namespace earful {

struct LaneWindow {
    std::size_t lane = 0;
    Window window;
};

/// Reads `audio` to its end, each lane through a gate, and hands `sink` each window of speech in
/// turn. `on_read` is called after every read, silence included, and `on_heard`, if it is set, with
/// each lane's samples as its gate hears them.
void for_each_window(
    AudioReader& audio, const DetectorModel& detector, const WindowLimits& limits,
    const std::function<void(LaneWindow)>& sink, const std::function<void()>& on_read,
    const std::function<void(std::size_t lane, std::span<const float>)>& on_heard = {});

}  // namespace earful
