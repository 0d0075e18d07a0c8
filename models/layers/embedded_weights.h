#pragma once

#include <cstdint>
#include <span>

#include "models/layers/linear.h"

namespace earful {

/// Reads a small network of our own that is compiled in. It is float32: the first 8 values of a
/// tensor of the checkpoint that it was trained for, then each layer's weights and biases.
class EmbeddedWeights {
public:
    explicit EmbeddedWeights(std::span<const std::uint32_t> bits) : rest_(bits) {}

    /// Call it first.
    bool is_for(std::span<const float> tensor);
    Linear next_layer(std::size_t outputs, std::size_t inputs, Compute& compute);

private:
    std::vector<float> take(std::size_t count);

    std::span<const std::uint32_t> rest_;
};

/// The same for one that is a safetensors file. `name` is for messages.
Checkpoint embedded_checkpoint(std::span<const std::uint32_t> bits, const std::string& name);

}  // namespace earful
