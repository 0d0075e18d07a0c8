#include "models/layers/linear.h"

namespace earful {
namespace {

/// With few rows, reading the weights is the cost, so threads are left to split the columns.
template <class Task>
void share_rows(Compute& compute, std::size_t rows, const Task& task) {
    constexpr std::size_t rows_worth_splitting = 128;
    if (rows >= rows_worth_splitting) return compute.for_row_blocks(rows, task);
    if (rows > 0) task(0, rows);
}

}  // namespace

Linear::Linear(const LinearSource& source, Compute& compute, Quantise quantise)
    : compute_(&compute),
      inputs_(source.inputs),
      outputs_(source.outputs),
      weights_(load_weights(source, compute, quantise)) {}

void Linear::apply(ConstMatrixView input, MatrixView output, Activation activation) const {
    multiply({input, {}}, output, {.activation = activation});
}

void Linear::apply(const Prologue& prologue, ConstMatrixView input, MatrixView output) const {
    multiply({input, prologue}, output, {});
}

std::vector<float> Linear::applied(ConstMatrixView input, Activation activation) const {
    std::vector<float> output(input.rows() * outputs_);
    apply(input, {output, outputs_}, activation);
    return output;
}

void Linear::apply_from(std::size_t first_output, ConstMatrixView input, MatrixView output) const {
    assert(first_output % column_tile == 0 && first_output + output.columns() <= outputs_);
    weights_->multiply({input, {}}, first_output, output, {});
}

void Linear::add_to(MatrixView residual, ConstMatrixView input, const Prologue& prologue) const {
    multiply({input, prologue}, residual, {.accumulate = true});
}

void Linear::add_through(MatrixView residual, ConstMatrixView input, Activation activation,
                         const Linear& next, const Prologue& prologue) const {
    assert(input.columns() == inputs_ && outputs_ == next.inputs_);
    assert(residual.columns() == next.outputs_ && residual.rows() == input.rows());
    share_rows(*compute_, input.rows(), [&](std::size_t first, std::size_t count) {
        weights_->add_through({input.slice_rows(first, count), prologue}, outputs_, activation,
                              *next.weights_, residual.slice_rows(first, count));
    });
}

void Linear::apply_gated(ConstMatrixView input, Activation activation, MatrixView output,
                         const Prologue& prologue) const {
    assert(input.columns() == inputs_ && 2 * output.columns() == outputs_);
    share_rows(*compute_, input.rows(), [&](std::size_t first, std::size_t count) {
        const auto gate = [&](std::size_t column, MatrixView values, MatrixView gates) {
            for (std::size_t r = 0; r < count; ++r) {
                const auto own = gates.row(r);
                compute_->kernels().activate(activation, own.data(), own.size());
                std::ranges::transform(values.row(r), own, &output.row(first + r)[column],
                                       std::multiplies());
            }
        };
        weights_->multiply_halves({input.slice_rows(first, count), prologue}, outputs_, gate);
    });
}

void Linear::read_row(std::size_t index, std::span<float> row) const {
    assert(index < outputs_ && row.size() == inputs_);
    weights_->read_row(index, row);
}

void Linear::multiply(LinearInput input, MatrixView output, Epilogue epilogue) const {
    assert(input.rows.columns() == inputs_ && output.columns() == outputs_);
    assert(input.rows.rows() == output.rows());
    share_rows(*compute_, output.rows(), [&](std::size_t first, std::size_t count) {
        weights_->multiply(input.slice_rows(first, count), 0, output.slice_rows(first, count),
                           epilogue);
    });
}

}  // namespace earful
