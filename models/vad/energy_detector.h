#pragma once

#include <memory>

#include "models/vad/speech_detector.h"

namespace earful {

/// Calls speech whatever is well above a noise floor that it tracks. It needs no weights, and
/// cannot tell speech from other sounds.
std::unique_ptr<DetectorModel> make_energy_detector();

/// Calls everything speech, quiet frames least surely, so that long audio is cut where it is quiet.
std::unique_ptr<DetectorModel> make_open_detector();

}  // namespace earful
