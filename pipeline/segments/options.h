#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "models/voice/detectors.h"
#include "pipeline/segments/limits.h"
#include "pipeline/segments/segmentation.h"

// The options and presets of a search for speech.
namespace earful {

/// A preset, and what the user changes in it.
struct SegmentOptions {
    std::string preset = "asr";
    std::optional<float> threshold{};
    std::optional<float> least_certainty{};
    std::optional<Samples> shortest_speech{};
    std::optional<Samples> shortest_silence{};
    std::optional<Samples> pad_before{};
    std::optional<Samples> pad_after{};
    std::optional<Samples> longest{};  ///< Zero for no limit.
    std::optional<Samples> lookahead{};
    std::string gate{};  ///< Empty for the one that suits the rest.
    bool events = false;
    bool levelled = false;
};

std::vector<std::string> preset_names();

/// What the preset and the changes come to. Throws UsageError for the makers' preset, which has
/// rules of its own.
SegmentLimits limits_of(const SegmentOptions& options, Label label);

/// Throws UsageError, naming the options, if they contradict each other.
void check(const SegmentOptions& options);

/// Changes whenever the options do.
std::string identity_of(const SegmentOptions& options);

/// Throws Error if the options need a model that cannot be had, or other than the one named.
NamedDetector load_detector_for(const SegmentOptions& options, Compute& compute, Observer& observer,
                                const Cancellation& cancellation);

/// A stream is judged in small blocks, so that results come without delay.
DetectorOptions detector_options(const SegmentOptions& options, const DetectorModel& model,
                                 bool is_stream);

float threshold_for(const SegmentOptions& options, Label label, const DetectorModel& model);
std::unique_ptr<Segmenter> make_segmenter(const SegmentOptions& options, Label label,
                                          const DetectorModel& model);

}  // namespace earful
