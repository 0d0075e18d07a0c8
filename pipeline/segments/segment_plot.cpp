#include "pipeline/segments/segment_plot.h"

#include "models/speech_detector.h"
#include "pipeline/segments/segment_formats.h"
#include "pipeline/segments/timeline_plot.h"
#include "support/colours.h"

namespace earful {
namespace {

constexpr int bar_height = 7;

std::vector<Interval> times_of(const Segmentation& segmentation, Label label) {
    std::vector<Interval> times;
    for (const LabelledSegment& segment : segmentation.segments) {
        if (segment.label == label) times.push_back(segment.time);
    }
    return times;
}

}  // namespace

SegmentPlot::SegmentPlot(std::vector<float> thresholds)
    : thresholds_(std::move(thresholds)), probabilities_(thresholds_.size(), Envelope(1)) {}

void SegmentPlot::take(const Findings& findings) {
    for (const float sample : findings.audio) waveform_.push(sample);
    for (std::size_t i = 0; i < findings.probabilities.size(); ++i)
        probabilities_[i % probabilities_.size()].push(findings.probabilities[i]);
    for (std::size_t t = 0; t < findings.certainties.size(); ++t)
        voice_.push(findings.probabilities[t] * findings.certainties[t]);
}

std::string SegmentPlot::to_svg(const Segmentation& segmentation) const {
    const std::string key = fmt::format(
        "Bars are segments, areas are probabilities ({}), and dashes their threshold.{}",
        segmentation.gate,
        voice_.size() > 0 ? " Amber is the share that the voice check doubts." : "");
    const auto draw = [&](PlotRow& row, bool is_roomy) {
        const int height = is_roomy ? 150 : 56;
        row.add_frame(height, "audio", "#444");
        row.add_bars(times_of(segmentation, Label::speech), height, distinct_colour(0), 0.16);
        row.add_waveform(waveform_, height);
        row.move_down(height);
        for (const Label label : segmentation.labels)
            add_label(row, segmentation, label, is_roomy ? 70 : 28);
    };
    return timeline_svg(segmentation.duration.value_or(0),
                        {segmentation.source, summary_of(segmentation), key}, draw);
}

void SegmentPlot::add_label(PlotRow& row, const Segmentation& segmentation, Label label,
                            int height) const {
    const auto index = static_cast<std::size_t>(label);
    const char* colour = distinct_colour(index);
    row.add_bars(times_of(segmentation, label), bar_height, colour);
    row.move_down(bar_height, 2);
    row.add_frame(height, name_of(label), colour);
    const bool is_checked = voice_.size() > 0;
    row.add_area(probabilities_[index], detector_hop, height, is_checked ? "#e69f00" : colour);
    if (is_checked) {
        row.add_area(voice_, detector_hop, height, "#fff", 1);
        row.add_area(voice_, detector_hop, height, colour);
    }
    row.add_dashes(thresholds_[index], height);
    row.move_down(height);
}

}  // namespace earful
