#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "models/kernels/compute.h"
#include "models/layers/linear_source.h"

namespace earful {

/// How a layer may be quantised on the int8 path.
enum class Quantise : std::uint8_t {
    never,  ///< For small or sensitive ones.
    allowed,
    coarsely,  ///< By `CoarseKernels`, if they apply. Its rows cannot be read back.
};

/// What becomes of a product: output (+)= activation(product + bias).
struct Epilogue {
    Activation activation = Activation::none;
    bool accumulate = false;
};

/// What is done to a product's input first, such as a norm. It may be given a few rows at a time,
/// so that its result never leaves the nearest cache. The product's output may then be its input.
using Prologue = std::function<void(ConstMatrixView input, MatrixView prepared)>;

struct LinearInput {
    ConstMatrixView rows;
    const Prologue& prologue;  ///< May be empty.

    LinearInput slice_rows(std::size_t first, std::size_t count) const {
        return {rows.slice_rows(first, count), prologue};
    }
    ConstMatrixView prepared_in(MatrixScratch& scratch) const;
};

/// A linear layer's weights and bias, in the form that one kind of product wants. Immutable.
class WeightMatrix {
public:
    virtual ~WeightMatrix() = default;

    /// `input` is [rows, inputs]. `output` takes the outputs from `start`, a multiple of
    /// `column_tile`. Idle threads share the columns.
    virtual void multiply(LinearInput input, std::size_t start, MatrixView output,
                          Epilogue epilogue) const = 0;
    /// residual += next(activation(this(input))), where this has so many `outputs`.
    virtual void add_through(LinearInput input, std::size_t outputs, Activation activation,
                             const WeightMatrix& next, MatrixView residual) const;
    /// Hands `take` the same columns of the first and the second half of all the `outputs`, from
    /// `first`. It is called in parallel, until it has had them all.
    using HalvesTaker = std::function<void(std::size_t first, MatrixView, MatrixView)>;
    virtual void multiply_halves(LinearInput input, std::size_t outputs,
                                 const HalvesTaker& take) const;
    virtual void read_row(std::size_t index, std::span<float> row) const = 0;
};

/// In f32, as stored, for OpenBLAS. Otherwise in panels: quantised for `Kernels::multiply_int8`, or
/// floats for `Kernels::multiply_f32`.
std::unique_ptr<WeightMatrix> load_weights(const LinearSource& source, Compute& compute,
                                           Quantise quantise);

}  // namespace earful
