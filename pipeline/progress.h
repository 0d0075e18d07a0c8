#pragma once

#include <functional>

#include "support/clock.h"

namespace earful {

/// Told, often, how much of a source is done.
using ProgressSink = std::function<void(Samples done)>;

}  // namespace earful
