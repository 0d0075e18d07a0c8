#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "models/checkpoint/checkpoint.h"

namespace earful {

/// A trained batch norm: each channel times its scale, plus its shift.
struct BatchNorm {
    static constexpr float epsilon = 1e-5F;

    /// Reads `<name>.running_mean` and its kin. The weight and the bias may be absent.
    BatchNorm(const Checkpoint& checkpoint, const std::string& name, std::size_t channels)
        : scale(channels, 1.0F), shift(channels) {
        const auto read = [&](const char* part) {
            return checkpoint.read(name + part, {channels});
        };
        if (checkpoint.contains(name + ".weight") || checkpoint.contains(name + ".bias")) {
            scale = read(".weight");
            shift = read(".bias");
        }
        const auto mean = read(".running_mean");
        const auto variance = read(".running_var");
        for (std::size_t c = 0; c < channels; ++c) {
            scale[c] /= std::sqrt(variance[c] + epsilon);
            shift[c] -= mean[c] * scale[c];
        }
    }

    std::vector<float> scale;
    std::vector<float> shift;
};

}  // namespace earful
