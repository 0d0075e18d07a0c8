#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/layers/linear.h"

namespace earful::speakers {

/// The start of CAM++: ten 3 x 3 convolutions over time and frequency, most in residual pairs,
/// which make 10 bands of 32 channels out of 80 bins. Immutable.
class EmbedderStem {
public:
    static constexpr std::size_t bins = 80;
    static constexpr std::size_t channels = 32;
    static constexpr std::size_t bands = 10;

    EmbedderStem(const Checkpoint& checkpoint, Compute& compute);

    /// From [frames, bins] to [frames, bands * channels].
    void apply(ConstMatrixView features, MatrixView output) const;

private:
    struct Image;

    /// With its batch norm. Each row of inputs is three bands of one frame, and gives what they add
    /// to three frames. That rounds a third as many values as whole patches would.
    struct Convolution {
        Linear linear;
        std::size_t stride;  ///< In frequency.
    };
    struct Block {
        Convolution first;
        Convolution second;
        std::optional<Linear> shortcut;
    };

    /// Adds to `output`, and rectifies the sum.
    static void convolve(const Convolution& convolution, const Image& input, const Image& output);

    Convolution opening_;
    std::vector<Block> blocks_;
    Convolution closing_;
};

}  // namespace earful::speakers
