#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "models/checkpoint/checkpoint.h"
#include "models/kernels/matrix.h"

namespace earful {

/// Where a linear layer's weights come from. They are read a few rows at a time, so loading never
/// holds a float copy of a matrix that will be quantised.
struct LinearSource {
    std::size_t outputs = 0;
    std::size_t inputs = 0;
    /// Fills the contiguous `rows` from output `first` on. Called from many threads at once.
    std::function<void(std::size_t first, MatrixView rows)> read;
    std::vector<float> bias;  ///< One for each output.
};

enum class Bias : bool { absent, present };

/// The tensors `<name>.weight`, [outputs, inputs], and `<name>.bias`.
LinearSource linear_source(const Checkpoint& checkpoint, const std::string& name,
                           std::size_t outputs, std::size_t inputs, Bias bias = Bias::present);

/// A convolution's `<name>.weight`, [outputs, channels, taps], as a matrix over `taps` whole
/// frames.
LinearSource convolution_source(const Checkpoint& checkpoint, const std::string& name,
                                std::size_t outputs, std::size_t channels, std::size_t taps);

/// One layer that gives the outputs of all the parts side by side.
LinearSource stacked(std::vector<LinearSource> parts);

}  // namespace earful
