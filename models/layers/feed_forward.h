#pragma once

#include "models/layers/linear.h"

namespace earful {

/// Two linear layers with an activation between them. Immutable.
class FeedForward {
public:
    FeedForward(const LinearSource& expand, Activation activation, const LinearSource& contract,
                Compute& compute, Quantise quantise = Quantise::allowed)
        : expand_(expand, compute, quantise),
          contract_(contract, compute, quantise),
          activation_(activation) {}

    void add_to(MatrixView residual, ConstMatrixView input, const Prologue& prologue = {}) const {
        expand_.add_through(residual, input, activation_, contract_, prologue);
    }

private:
    Linear expand_;
    Linear contract_;
    Activation activation_;
};

}  // namespace earful
