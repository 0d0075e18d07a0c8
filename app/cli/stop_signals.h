#pragma once

#include "support/stops.h"

namespace earful::cli {

/// The program's own, which `stop_on_signals` requests.
Stops& stops();

/// From now on the first signal drains, the second aborts, and the third ends the program at once.
void stop_on_signals();

}  // namespace earful::cli
