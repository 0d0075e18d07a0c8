#pragma once

#include <string>
#include <vector>

#include "pipeline/segments/segmentation.h"
#include "pipeline/segments/timeline_plot.h"

namespace earful {

/// Draws waveform, probabilities and segments as SVG. Memory does not grow with the audio's length.
class SegmentPlot {
public:
    /// One threshold for each label.
    explicit SegmentPlot(std::vector<float> thresholds);

    void take(const Findings& findings);
    std::string to_svg(const Segmentation& segmentation) const;

private:
    /// The label's segments as bars, and below them its probability.
    void add_label(PlotRow& row, const Segmentation& segmentation, Label label, int height) const;

    std::vector<float> thresholds_;
    Envelope waveform_{4};
    std::vector<Envelope> probabilities_;
    Envelope voice_{1};  ///< The probability of speech, times the voice check's certainty.
};

}  // namespace earful
