#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "models/layers/weight_matrix.h"

namespace earful {

/// y = x * transpose(W) + b. Immutable. Uses all the pool's threads, or only the caller's when
/// called from one of its tasks. On the int8 path, a row's result depends on no other row.
/// An input's rows may overlap, which makes a convolution.
class Linear {
public:
    Linear(const LinearSource& source, Compute& compute, Quantise quantise = Quantise::allowed);

    std::size_t inputs() const { return inputs_; }
    std::size_t outputs() const { return outputs_; }

    void apply(ConstMatrixView input, MatrixView output,
               Activation activation = Activation::none) const;
    void apply(const Prologue& prologue, ConstMatrixView input, MatrixView output) const;
    /// The same, into a new [rows, outputs].
    std::vector<float> applied(ConstMatrixView input,
                               Activation activation = Activation::none) const;
    /// Only as many outputs as `output` has room for, from a multiple of `column_tile`.
    void apply_from(std::size_t first_output, ConstMatrixView input, MatrixView output) const;
    /// Adds the result to `residual`.
    void add_to(MatrixView residual, ConstMatrixView input, const Prologue& prologue = {}) const;
    /// Adds to `residual` what `next` makes of the activated result.
    void add_through(MatrixView residual, ConstMatrixView input, Activation activation,
                     const Linear& next, const Prologue& prologue = {}) const;
    /// The first half of the result, times the activated second half.
    void apply_gated(ConstMatrixView input, Activation activation, MatrixView output,
                     const Prologue& prologue = {}) const;
    /// One row of W: an embedding, where the model ties that to its output layer.
    void read_row(std::size_t index, std::span<float> row) const;

private:
    void multiply(LinearInput input, MatrixView output, Epilogue epilogue) const;

    Compute* compute_;
    std::size_t inputs_;
    std::size_t outputs_;
    std::unique_ptr<WeightMatrix> weights_;
};

}  // namespace earful
