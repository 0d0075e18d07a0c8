#pragma once

#include <string>

#include "models/layers/linear.h"

namespace earful {

struct ConvolutionShape {
    std::size_t channels = 0;
    std::size_t outputs = 0;
    std::size_t taps = 0;  ///< Odd; the input is padded with `taps / 2` zero frames at each end.
    std::size_t stride = 1;
};

/// A convolution over time, on [frames, channels]. Immutable.
class Convolution {
public:
    Convolution(const Checkpoint& checkpoint, const std::string& name, ConvolutionShape shape,
                Compute& compute, Quantise quantise = Quantise::allowed);

    std::size_t output_frames(std::size_t frames) const { return divide_up(frames, shape_.stride); }
    void apply(ConstMatrixView input, MatrixView output, Activation activation) const;

private:
    /// Lays side by side the input frames that output `frame` sees.
    void gather(ConstMatrixView input, std::size_t frame, std::span<float> patch) const;

    Compute* compute_;
    ConvolutionShape shape_;
    Linear linear_;
};

}  // namespace earful
