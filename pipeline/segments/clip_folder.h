#pragma once

#include <filesystem>

#include "audio/audio_reader.h"
#include "pipeline/segments/cutting.h"
#include "pipeline/segments/segmentation.h"
#include "support/cancellation.h"
#include "support/observer.h"

namespace earful {

/// Reads `audio`, which gives exact samples, through the cutter's spool until those are all cut.
void cut_known_clips(AudioReader& audio, SourceSpool& spool,
                     std::span<const LabelledSegment> waiting, ClipCutter& cutter,
                     const ProgressSink& progress);

/// Reads the source again, and writes a WAV file for each segment, with a manifest, into a new
/// folder in `parent`. Returns that folder, which appears only when it is whole. Throws Error.
std::filesystem::path write_clip_folder(const Segmentation& segmentation,
                                        const std::filesystem::path& parent,
                                        const ProgressSink& progress,
                                        const Cancellation& cancellation);

}  // namespace earful
