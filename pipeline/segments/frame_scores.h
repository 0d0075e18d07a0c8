#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <vector>

#include "pipeline/segments/options.h"

namespace earful {

/// What the default gate made of a whole file. Segments for any threshold and lengths follow from
/// it without the audio, exactly as a search would find them. It takes 3 MB for an hour.
class FrameScores {
public:
    /// Hears the file's audio at 16 kHz as it is judged.
    using AudioSink = std::function<void(std::span<const float>)>;

    /// Throws Error.
    FrameScores(const std::filesystem::path& file, Observer& observer,
                const Cancellation& cancellation, const AudioSink& sink);

    /// Of speech, for each 10 ms.
    std::span<const float> probabilities() const { return probabilities_; }
    /// The options that choose or change the detector are ignored. Throws UsageError.
    Segmentation segments_for(const SegmentOptions& options) const;

private:
    class Collector;

    Compute compute_{Precision::int8, 1};
    NamedDetector detector_;
    Segmentation blank_;
    std::vector<float> probabilities_;
    std::vector<float> certainties_;
};

}  // namespace earful
