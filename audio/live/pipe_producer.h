#pragma once

#include <memory>
#include <optional>

#include "audio/decoder.h"
#include "audio/live/live_source.h"

namespace earful {

/// Opens standard input, waiting for its first audio unless `cancellation` ends that. Input that
/// comes far faster than real time is taken for a recording. Throws Error.
std::unique_ptr<Producer> open_standard_input(const std::optional<RawFormat>& raw,
                                              const Cancellation& cancellation);

}  // namespace earful
