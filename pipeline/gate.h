#pragma once

#include <memory>
#include <span>
#include <vector>

#include "models/vad/speech_detector.h"
#include "pipeline/segmenter.h"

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
    static Gate for_recognising(const DetectorModel& model, Samples longest);

    /// The result is valid until the next call.
    const Findings& push(std::span<const float> samples);
    const Findings& finish();
    /// No segment still to come starts before this.
    Samples settled() const { return segmenter_->settled(); }

private:
    void segment();

    std::unique_ptr<SpeechDetector> detector_;
    std::unique_ptr<Segmenter> segmenter_;
    Findings findings_;
    Samples position_ = 0;
};

}  // namespace earful
