#pragma once

#include "models/layers/linear.h"

namespace earful {

/// y = first half * activation(second half) of a linear layer's outputs. Immutable.
class GatedLinear {
public:
    GatedLinear(const LinearSource& source, Activation activation, Compute& compute,
                Quantise quantise = Quantise::allowed)
        : linear_(source, compute, quantise), activation_(activation) {}

    std::size_t outputs() const { return linear_.outputs() / 2; }

    void apply(ConstMatrixView input, MatrixView output, const Prologue& prologue = {}) const {
        linear_.apply_gated(input, activation_, output, prologue);
    }

private:
    Linear linear_;
    Activation activation_;
};

}  // namespace earful
