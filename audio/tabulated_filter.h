#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace earful {

/// A resampler to 16 kHz, as a table of its impulse responses. libsamplerate works out every tap
/// afresh for every sample, but between common rates the same few sets recur. Immutable.
class TabulatedFilter {
public:
    /// Converts a whole signal, whose time zero it keeps.
    using Original = std::function<std::vector<float>(std::span<const float>)>;

    /// Whether the table would be small, and quick to make.
    static bool suits(int source_rate);
    /// `original` reaches at most `zero_crossings` periods of the lower rate to either side.
    TabulatedFilter(int source_rate, int zero_crossings, const Original& original);

    std::size_t length() const { return length_; }
    /// Where the `length` input samples that make an output sample start. It may be below zero.
    std::int64_t first_input(std::int64_t output) const;
    float apply(std::int64_t output, const float* inputs) const;

private:
    std::size_t row_of(std::int64_t output) const;

    // So many inputs give so many outputs, and then the taps repeat.
    std::int64_t inputs_;
    std::int64_t outputs_;
    std::size_t length_;
    std::vector<float> taps_;  ///< [outputs_, length_]
};

}  // namespace earful
