#pragma once

#include "models/kernels/matrix.h"

// OpenBLAS, on the calling thread alone.
namespace earful::blas {

/// Call before the first product: parallelism belongs to the thread pool.
void use_one_thread();

/// c = scale * a * transpose(b), plus c itself if `accumulate`.
void multiply_transposed(ConstMatrixView a, ConstMatrixView b, MatrixView c, float scale,
                         bool accumulate);

/// c = a * b
void multiply(ConstMatrixView a, ConstMatrixView b, MatrixView c);

}  // namespace earful::blas
