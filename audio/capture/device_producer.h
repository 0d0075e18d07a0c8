#pragma once

#include <memory>
#include <span>
#include <vector>

#include "audio/capture/devices.h"
#include "audio/live/live_source.h"

namespace earful {

/// Opens each device, on one timeline that starts at the first sample of any. One that is lost
/// later leaves a hole, and is opened again when it returns. Throws Error if one cannot open now.
std::vector<std::unique_ptr<Producer>> open_devices(std::span<const DeviceChoice> choices);

}  // namespace earful
