#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "pipeline/gate/segmenter.h"

// Our own rules for segments: shortest and longest lengths, padding and the voice check.
namespace earful {

/// What a user asks of segments. Lengths are in frames of 10 ms.
struct SegmentLimits {
    float threshold = 0;  ///< A frame at or above this is speech.
    /// Speech counts only if some second of it, or all of less, is so surely a voice on average.
    float least_certainty = 0;
    std::int64_t shortest_speech = 1;
    std::int64_t shortest_silence = 1;
    std::int64_t pad_before = 0;
    std::int64_t pad_after = 0;
    std::optional<std::int64_t> longest{};  ///< With the padding.
};

/// Throws UsageError, naming the options, if no segmenter could keep them all.
void check(const SegmentLimits& limits);

/// Every segment is from `shortest_speech` to `longest` long. Neighbours share a pause that is too
/// short for their padding. Longer speech is cut where it is least like speech, and none is lost.
std::unique_ptr<Segmenter> make_segmenter(const SegmentLimits& limits);

}  // namespace earful
