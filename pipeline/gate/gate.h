#pragma once

#include <memory>
#include <span>
#include <vector>

#include "models/speech_detector.h"
#include "pipeline/gate/segmenter.h"

namespace earful {

/// Finds the speech in one stream of 16 kHz audio: a detector, then a segmenter.
/// How the input is cut up never changes the output.
class Gate {
public:
    /// What one call has made final.
    struct Findings {
        std::vector<float> probabilities;
        std::vector<SpeechSegment> segments;
    };

    Gate(std::unique_ptr<SpeechDetector> detector, std::unique_ptr<Segmenter> segmenter)
        : detector_(std::move(detector)), segmenter_(std::move(segmenter)) {}

    /// Works in large blocks, and cuts long speech at its weakest points, to `longest` at most.
    /// Under the usual `threshold`, it also passes short sounds that it only faintly suspects.
    static Gate for_recognising(const DetectorModel& model, Samples longest,
                                float threshold = offline_rules.threshold);

    /// The result is valid until the next call.
    const Findings& push(std::span<const float> samples);
    const Findings& finish();
    /// No segment still to come starts before this.
    Samples settled() const { return segmenter_->settled(); }

private:
    void segment(bool is_last);
    void release_faint(bool is_burst);

    std::unique_ptr<SpeechDetector> detector_;
    std::unique_ptr<Segmenter> segmenter_;
    Findings findings_;
    Samples position_ = 0;
    float raised_to_ = 0;       ///< If not zero, the least that a short burst's frames count as.
    std::vector<float> faint_;  ///< The run of such frames that is held back.
    bool in_long_run_ = false;
};

}  // namespace earful
