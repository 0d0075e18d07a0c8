#include "models/layers/linear.h"

namespace earful {
namespace {

/// With fewer rows than this, reading the weights is the cost, so threads split the columns.
constexpr std::size_t rows_worth_splitting = 128;

}  // namespace

Linear::Linear(const LinearSource& source, Compute& compute, Quantise quantise)
    : compute_(&compute),
      inputs_(source.inputs),
      outputs_(source.outputs),
      weights_(load_weights(source, compute, quantise)) {}

void Linear::apply(ConstMatrixView input, MatrixView output, Activation activation) const {
    multiply(input, output, {.activation = activation});
}

std::vector<float> Linear::applied(ConstMatrixView input, Activation activation) const {
    std::vector<float> output(input.rows() * outputs_);
    apply(input, {output, outputs_}, activation);
    return output;
}

void Linear::apply_from(std::size_t first_output, ConstMatrixView input, MatrixView output) const {
    assert(first_output % column_tile == 0 && first_output + output.columns() <= outputs_);
    weights_->multiply(input, first_output, output, {});
}

void Linear::add_to(MatrixView residual, ConstMatrixView input) const {
    multiply(input, residual, {.accumulate = true});
}

void Linear::read_row(std::size_t index, std::span<float> row) const {
    assert(index < outputs_ && row.size() == inputs_);
    weights_->read_row(index, row);
}

void Linear::multiply(ConstMatrixView input, MatrixView output, Epilogue epilogue) const {
    assert(input.columns() == inputs_ && output.columns() == outputs_);
    assert(input.rows() == output.rows());
    if (input.rows() == 0) return;
    if (input.rows() < rows_worth_splitting) return weights_->multiply(input, 0, output, epilogue);
    compute_->for_row_blocks(input.rows(), [&](std::size_t first, std::size_t count) {
        weights_->multiply(input.slice_rows(first, count), 0, output.slice_rows(first, count),
                           epilogue);
    });
}

}  // namespace earful
