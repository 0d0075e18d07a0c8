#include "pipeline/gate.h"

namespace earful {

Gate Gate::for_recognising(const DetectorModel& model, Samples longest) {
    SegmentRules rules = offline_rules;
    rules.shortest_speech = streaming_rules.shortest_speech;  // A lone "no" lasts under 200 ms.
    rules.longest_speech = longest / detector_hop;
    return {model.open({.levelled = true}), make_offline_segmenter(rules)};
}

const Gate::Findings& Gate::push(std::span<const float> samples) {
    position_ += std::ssize(samples);
    findings_.probabilities.clear();
    detector_->push(samples, findings_.probabilities);
    segment();
    return findings_;
}

const Gate::Findings& Gate::finish() {
    findings_.probabilities.clear();
    detector_->finish(findings_.probabilities);
    segment();
    segmenter_->finish(position_, findings_.segments);
    return findings_;
}

void Gate::segment() {
    findings_.segments.clear();
    for (const float probability : findings_.probabilities) {
        segmenter_->push(probability, findings_.segments);
    }
}

}  // namespace earful
