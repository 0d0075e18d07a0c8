#pragma once

#include <utility>
#include <vector>

#include "models/kernels/matrix.h"
#include "models/layers/column_means.h"

namespace earful::speakers {

/// Each column's mean, and its mean squared distance from that.
struct Moments {
    explicit Moments(ConstMatrixView rows) : mean(column_means(rows)), variance(rows.columns()) {
        for (std::size_t r = 0; r < rows.rows(); ++r) {
            const auto row = rows.row(r);
            for (std::size_t c = 0; c < row.size(); ++c)
                variance[c] += (row[c] - mean[c]) * (row[c] - mean[c]);
        }
        for (float& value : variance) value /= static_cast<float>(rows.rows());
    }

    /// The same two for one long run of values, whose count is a multiple of 64.
    static std::pair<float, float> of_all(std::span<const float> values) {
        constexpr std::size_t lanes = 64;  // Columns are summed as vectors.
        const Moments parts({values, lanes});
        const Moments means({parts.mean, 1});
        return {means.mean[0], means.variance[0] + column_means({parts.variance, 1})[0]};
    }

    std::vector<float> mean;
    std::vector<float> variance;
};

}  // namespace earful::speakers
