#pragma once

#include <string>

#include "support/cancellation.h"

namespace earful {

/// Whether two of a track's channels ever hold different sounds at once, so that a mix could hide
/// words that are clear in one of them. False if there are too many to split. Throws Error.
bool has_distinct_channels(const std::string& path, const std::string& track,
                           const Cancellation& cancellation);

}  // namespace earful
