#include "models/kernels/blas.h"

#include "models/kernels/openblas.h"

namespace earful::blas {
namespace {

/// Up to here, sgemm spends longer repacking `b` than sgemv spends reading it once for each row.
constexpr std::size_t most_rows_for_gemv = 3;

blasint size(std::size_t count) {
    return static_cast<blasint>(count);
}

void product(ConstMatrixView a, ConstMatrixView b, bool transpose_b, MatrixView c, float scale,
             bool accumulate) {
    const float kept = accumulate ? 1.0F : 0.0F;
    OpenBlas& library = OpenBlas::instance();
    const auto turn = library.take_turn();
    if (a.rows() > most_rows_for_gemv) {
        library.sgemm(CblasRowMajor, CblasNoTrans, transpose_b ? CblasTrans : CblasNoTrans,
                      size(c.rows()), size(c.columns()), size(a.columns()), scale, a.data(),
                      size(a.stride()), b.data(), size(b.stride()), kept, c.data(),
                      size(c.stride()));
        return;
    }
    for (std::size_t r = 0; r < a.rows(); ++r) {
        // Some versions of sgemv multiply the old output by zero, which would keep a stray NaN.
        if (!accumulate) std::fill_n(c.row(r).data(), c.columns(), 0.0F);
        library.sgemv(CblasRowMajor, transpose_b ? CblasNoTrans : CblasTrans, size(b.rows()),
                      size(b.columns()), scale, b.data(), size(b.stride()), a.row(r).data(), 1,
                      1.0F, c.row(r).data(), 1);
    }
}

}  // namespace

void prepare(std::size_t threads) {
    OpenBlas::instance().reserve(threads);
}

void multiply_transposed(ConstMatrixView a, ConstMatrixView b, MatrixView c, float scale,
                         bool accumulate) {
    assert(a.columns() == b.columns() && c.rows() == a.rows() && c.columns() == b.rows());
    product(a, b, true, c, scale, accumulate);
}

void multiply(ConstMatrixView a, ConstMatrixView b, MatrixView c) {
    assert(a.columns() == b.rows() && c.rows() == a.rows() && c.columns() == b.columns());
    product(a, b, false, c, 1.0F, false);
}

}  // namespace earful::blas
