#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "support/clock.h"

namespace earful {

/// Detectors judge 25 ms of audio every 10 ms; frame t starts at t * detector_hop.
inline constexpr Samples detector_hop = milliseconds(10);
inline constexpr Samples detector_frame = milliseconds(25);

/// Turns one stream of 16 kHz audio into a probability of speech for each frame.
/// How the input is cut up never changes the output. One thread at a time.
class SpeechDetector {
public:
    virtual ~SpeechDetector() = default;

    /// Appends the probabilities that `samples` settles.
    virtual void push(std::span<const float> samples, std::vector<float>& probabilities) = 0;
    /// Appends the rest, and ends the stream.
    virtual void finish(std::vector<float>& probabilities) = 0;
};

/// A detector's weights. Immutable; it must outlive its streams.
class DetectorModel {
public:
    virtual ~DetectorModel() = default;

    /// Whether it was trained to judge each frame with no view of the future.
    virtual bool trained_for_streaming() const { return false; }
    /// The stream may hold back up to `block_frames` frames, to work on them together.
    virtual std::unique_ptr<SpeechDetector> open(std::size_t block_frames) const = 0;
    /// The same, but it also finds speech that is far softer than the model was trained on.
    virtual std::unique_ptr<SpeechDetector> open_levelled(std::size_t block_frames) const {
        return open(block_frames);
    }
};

}  // namespace earful
