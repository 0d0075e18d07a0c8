#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "models/kernels/compute.h"
#include "models/layers/linear_source.h"

namespace earful {

/// What becomes of a product: output (+)= activation(product + bias).
struct Epilogue {
    Activation activation = Activation::none;
    bool accumulate = false;
};

/// A linear layer's weights and bias, in the form that one kind of product wants. Immutable.
class WeightMatrix {
public:
    virtual ~WeightMatrix() = default;

    /// `input` is [rows, inputs]. `output` takes the outputs from `start`, a multiple of
    /// `column_tile`. Idle threads share the columns.
    virtual void multiply(ConstMatrixView input, std::size_t start, MatrixView output,
                          Epilogue epilogue) const = 0;
    virtual void read_row(std::size_t index, std::span<float> row) const = 0;
};

/// As stored, for OpenBLAS.
std::unique_ptr<WeightMatrix> blas_weights(const LinearSource& source, Compute& compute);
/// Floats in panels, for `Kernels::multiply_f32`.
std::unique_ptr<WeightMatrix> packed_float_weights(const LinearSource& source, Compute& compute);
/// Quantised in panels, for `Kernels::multiply_int8`.
std::unique_ptr<WeightMatrix> packed_int8_weights(const LinearSource& source, Compute& compute);

}  // namespace earful
