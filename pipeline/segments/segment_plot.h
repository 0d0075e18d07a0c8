#pragma once

#include <string>
#include <vector>

#include "pipeline/segments/envelope.h"
#include "pipeline/segments/segmentation.h"

namespace earful {

/// Draws waveform, probabilities and segments as SVG. Long audio wraps, like text, onto at most a
/// dozen rows. Memory does not grow with its length.
class SegmentPlot {
public:
    /// One threshold for each label.
    explicit SegmentPlot(std::vector<float> thresholds);

    void take(const Findings& findings);
    std::string to_svg(const Segmentation& segmentation) const;

private:
    class Row;

    std::vector<float> thresholds_;
    Envelope waveform_{4};
    std::vector<Envelope> probabilities_;
    Envelope voice_{1};  ///< The probability of speech, times the voice check's certainty.
};

}  // namespace earful
