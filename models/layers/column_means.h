#pragma once

#include <vector>

#include "models/kernels/matrix.h"

namespace earful {

inline std::vector<float> column_means(ConstMatrixView rows) {
    std::vector<float> mean(rows.columns());
    for (std::size_t r = 0; r < rows.rows(); ++r)
        add_to({mean, mean.size()}, rows.slice_rows(r, 1));
    for (float& value : mean) value /= static_cast<float>(rows.rows());
    return mean;
}

/// Leaves each column with a mean of zero.
inline void subtract_mean(MatrixView rows) {
    std::vector<float> shift = column_means(rows);
    for (float& value : shift) value = -value;
    add_to(rows, ConstMatrixView(shift.data(), rows.rows(), shift.size(), 0));
}

}  // namespace earful
