#pragma once

#include <filesystem>

#include "pipeline/segments/segmentation.h"
#include "support/cancellation.h"
#include "support/observer.h"

namespace earful {

/// Reads the source again, and writes a WAV file for each segment, with a manifest, into a new
/// folder in `parent`. Returns that folder, which appears only when it is whole. Throws Error.
std::filesystem::path write_clip_folder(const Segmentation& segmentation,
                                        const std::filesystem::path& parent,
                                        const ProgressSink& progress,
                                        const Cancellation& cancellation);

}  // namespace earful
