#pragma once

#include <utility>

#include "models/layers/linear.h"

namespace earful {

/// y = first half * activation(second half) of a linear layer's outputs. Immutable.
class GatedLinear {
public:
    GatedLinear(const LinearSource& source, Activation activation, Compute& compute,
                Quantise quantise = Quantise::allowed)
        : kernels_(&compute.kernels()),
          linear_(source, compute, quantise),
          activation_(activation) {}

    std::size_t outputs() const { return linear_.outputs() / 2; }

    void apply(ConstMatrixView input, MatrixView output) const {
        BorrowedScratch scratch;
        const MatrixView both = scratch.shaped(input.rows(), linear_.outputs());
        linear_.apply(input, both);
        for (std::size_t r = 0; r < both.rows(); ++r) {
            const auto values = both.row(r).first(outputs());
            const auto gates = both.row(r).last(outputs());
            const auto gated = output.row(r);
            kernels_->activate(activation_, gates.data(), gates.size());
            for (std::size_t c = 0; c < gated.size(); ++c) gated[c] = values[c] * gates[c];
        }
    }

private:
    const Kernels* kernels_;
    Linear linear_;
    Activation activation_;
};

}  // namespace earful
