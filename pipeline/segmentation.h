#pragma once

#include <string>
#include <vector>

#include "audio/audio_reader.h"
#include "models/vad/detectors.h"
#include "pipeline/progress.h"

namespace earful {

/// Where the speech in one source is.
struct Segmentation {
    std::string source;
    Samples duration = 0;
    std::string gate;  ///< The one that really ran.
    std::vector<Interval> speech;
};

/// Reads `audio` to its end. Unless it is null, `probabilities` receives one for each 10 ms.
Segmentation find_speech(AudioReader& audio, const NamedDetector& detector,
                         std::vector<float>* probabilities, const ProgressSink& progress);

}  // namespace earful
