#pragma once

#include <memory>

#include "models/speech_detector.h"

namespace earful {

/// Calls everything speech, quiet frames least surely, so that long audio is cut where it is quiet.
std::unique_ptr<DetectorModel> make_open_detector();

}  // namespace earful
