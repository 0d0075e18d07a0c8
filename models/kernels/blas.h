#pragma once

#include "models/kernels/matrix.h"

// OpenBLAS, on the calling thread alone.
namespace earful::blas {

/// Loads OpenBLAS, with the memory for so many threads. Throws Error, or std::bad_alloc.
void prepare(std::size_t threads);

/// c = scale * a * transpose(b), plus c itself if `accumulate`.
void multiply_transposed(ConstMatrixView a, ConstMatrixView b, MatrixView c, float scale,
                         bool accumulate);

/// c = a * b
void multiply(ConstMatrixView a, ConstMatrixView b, MatrixView c);

}  // namespace earful::blas
