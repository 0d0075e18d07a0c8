#pragma once

#include <array>
#include <span>
#include <vector>

#include "models/layers/linear.h"
#include "support/clock.h"

// pyannote's segmentation-3.0: which of up to three voices talk in each frame of ten seconds.
//
//     160,000 samples ─ 80 band filters ─ two convolutions ─ four LSTMs, both ways ─ three linear
//     layers ─ [589 frames, 7 classes]
namespace earful::speakers {

inline constexpr Samples window_length = 160'000;
inline constexpr std::size_t window_frames = 589;
inline constexpr Samples frame_hop = 270;
/// Where a window's first frame starts, if frames are taken to touch.
inline constexpr Samples frame_offset = 360;
inline constexpr std::size_t local_voices = 3;
/// The voices of each class, as bits. A voice means nothing outside its window.
inline constexpr std::array<unsigned, 7> voices_of_class{0b000, 0b001, 0b010, 0b100,
                                                         0b011, 0b101, 0b110};

/// Immutable.
class Segmenter {
public:
    /// So many windows share each read of the LSTMs' weights.
    static constexpr std::size_t best_batch = 4;

    Segmenter(const Checkpoint& checkpoint, Compute& compute);

    /// The classes' probabilities, [window_frames, classes], for each window. One that is short
    /// is padded with silence. On the int8 path, no window's result depends on the others.
    std::vector<std::vector<float>> classify(std::span<const std::span<const float>> windows) const;

private:
    /// A convolution, the maximum of each three frames, a norm over time and a leaky ReLU.
    struct Stage {
        Linear convolution;
        std::vector<float> gain;
        std::vector<float> bias;
    };
    struct Direction {
        Linear from_input;
        Linear from_hidden;
    };

    /// Takes a window through the stages, to [window_frames, channels].
    void shorten(std::span<const float> window, MatrixView output) const;
    void pool(const Stage& stage, ConstMatrixView patches, MatrixView output) const;
    /// The rows are [window_frames, batch].
    void run(const Direction& direction, bool is_backward, ConstMatrixView input,
             MatrixView output) const;

    const Kernels& kernels_;
    std::vector<float> wave_gain_;
    std::vector<float> wave_bias_;
    std::vector<Stage> stages_;
    std::vector<Direction> directions_;  ///< Forward and then backward, for each layer.
    std::vector<Linear> head_;
};

}  // namespace earful::speakers
