#pragma once

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "models/checkpoint/checkpoint.h"

namespace earful {

/// A trained batch norm: each channel times its scale, plus its shift.
struct BatchNorm {
    static constexpr float epsilon = 1e-5F;

    /// Whether the network has a weight and a bias after the normalisation.
    enum class Affine : std::uint8_t { present, absent };

    /// Reads `<name>.running_mean` and its kin.
    BatchNorm(const Checkpoint& checkpoint, const std::string& name, std::size_t channels,
              Affine affine = Affine::present)
        : scale(channels, 1.0F), shift(channels) {
        const auto read = [&](const char* part) {
            return checkpoint.read(name + part, {channels});
        };
        if (affine == Affine::present) {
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
