#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "support/clock.h"

// What every gate's model offers: a probability of speech for each 10 ms.
namespace earful {

/// Detectors judge 25 ms of audio every 10 ms; frame t starts at t * detector_hop.
inline constexpr Samples detector_hop = milliseconds(10);
inline constexpr Samples detector_frame = milliseconds(25);

struct DetectorOptions {
    /// The stream may hold back this many frames, to work on them together.
    std::size_t block_frames = 384;
    /// Also find speech that is far softer than the model was trained on.
    bool levelled = false;
    /// How many of the model's classes to give for each frame, side by side.
    std::size_t classes = 1;
    /// Follow those with the voice check's certainty. Only for a model that has one.
    bool checks_voices = false;
    /// Follow the edges of speech more closely, and miss less in noise. Also only for such a model.
    bool corrects_edges = false;
    /// Judge each frame once this many more have come, even if the model would wait longer.
    std::optional<std::size_t> lookahead{};
    /// Start afresh after each so many frames.
    std::optional<std::size_t> restart_frames{};
};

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
    virtual bool has_voice_check() const { return false; }
    /// Speech comes first; an event model adds singing and music.
    virtual std::size_t classes() const { return 1; }
    virtual std::unique_ptr<SpeechDetector> open(const DetectorOptions& options) const = 0;
};

}  // namespace earful
