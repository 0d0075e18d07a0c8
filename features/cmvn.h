#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <vector>

namespace earful {

/// Global mean and variance normalisation. Immutable.
class Cmvn {
public:
    /// Reads Kaldi's binary statistics: a [2, bins + 1] matrix of doubles. Throws Error.
    Cmvn(const std::filesystem::path& path, std::size_t bins);

    /// `frames` is [any, bins].
    void apply(std::span<float> frames) const;

private:
    std::vector<float> means_;
    std::vector<float> inverse_deviations_;
};

}  // namespace earful
