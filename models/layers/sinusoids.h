#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

namespace earful {

/// Waves over positions, whose frequencies fall evenly on a logarithmic scale. Immutable.
class Sinusoids {
public:
    /// Wave `i` of `count` turns by `base` ^ (-i / `steps`) radians from one position to the next.
    Sinusoids(std::size_t count, double base, std::size_t steps) : frequencies_(count) {
        for (std::size_t i = 0; i < count; ++i) {
            frequencies_[i] = std::pow(base, -static_cast<double>(i) / static_cast<double>(steps));
        }
    }

    /// All the sines, and then all the cosines.
    void write_halves(double position, std::span<float> row) const {
        write(position, row, 1, frequencies_.size());
    }
    /// Each sine, followed by its cosine.
    void write_pairs(double position, std::span<float> row) const { write(position, row, 2, 1); }

private:
    void write(double position, std::span<float> row, std::size_t step, std::size_t apart) const {
        for (std::size_t i = 0; i < frequencies_.size(); ++i) {
            row[i * step] = static_cast<float>(std::sin(position * frequencies_[i]));
            row[i * step + apart] = static_cast<float>(std::cos(position * frequencies_[i]));
        }
    }

    std::vector<double> frequencies_;
};

}  // namespace earful
