#pragma once

#include "models/layers/linear.h"

namespace earful {

/// Two linear layers with an activation between them. Immutable.
class FeedForward {
public:
    FeedForward(const LinearSource& expand, Activation activation, const LinearSource& contract,
                Compute& compute)
        : expand_(expand, compute), contract_(contract, compute), activation_(activation) {}

    void add_to(MatrixView residual, ConstMatrixView input) const {
        BorrowedScratch scratch;
        const MatrixView hidden = scratch.shaped(input.rows(), expand_.outputs());
        expand_.apply(input, hidden, activation_);
        contract_.add_to(residual, hidden);
    }

private:
    Linear expand_;
    Linear contract_;
    Activation activation_;
};

}  // namespace earful
