#include "pipeline/gate/gate.h"

namespace earful {

Gate Gate::for_recognising(const DetectorModel& model, Samples longest, float threshold) {
    SegmentRules rules = offline_rules;
    rules.threshold = threshold;
    rules.shortest_speech = streaming_rules.shortest_speech;  // A lone "no" lasts under 200 ms.
    rules.longest_speech = longest / detector_hop;
    Gate gate(model.open({.levelled = true}), make_offline_segmenter(rules));
    if (threshold < offline_rules.threshold) gate.raised_to_ = offline_rules.threshold;
    return gate;
}

const Gate::Findings& Gate::push(std::span<const float> samples) {
    position_ += std::ssize(samples);
    findings_.probabilities.clear();
    detector_->push(samples, findings_.probabilities);
    segment(false);
    return findings_;
}

const Gate::Findings& Gate::finish() {
    findings_.probabilities.clear();
    detector_->finish(findings_.probabilities);
    segment(true);
    segmenter_->finish(position_, findings_.segments);
    return findings_;
}

// Between long silences FireRedVAD gives a clear "yes" about 0.1, and the silence a thousandth of
// that. Lowering the threshold for everything would instead join stretches across their pauses.
void Gate::segment(bool is_last) {
    constexpr float least_suspicion = 0.04F;
    constexpr std::size_t longest_burst = 80;  // In frames.
    findings_.segments.clear();
    for (const float probability : findings_.probabilities) {
        const bool is_suspected = raised_to_ > 0 && probability >= least_suspicion;
        if (!is_suspected) release_faint(!in_long_run_);
        in_long_run_ = is_suspected && (in_long_run_ || faint_.size() == longest_burst);
        faint_.push_back(probability);
        if (!is_suspected || in_long_run_) release_faint(false);
    }
    if (is_last) release_faint(!in_long_run_);
}

void Gate::release_faint(bool is_burst) {
    for (const float probability : faint_)
        segmenter_->push(is_burst ? std::max(probability, raised_to_) : probability,
                         findings_.segments);
    faint_.clear();
}

}  // namespace earful
