#pragma once

#include "models/layers/linear.h"

namespace earful {

/// Two linear layers with an activation between them. Immutable.
class FeedForward {
public:
    FeedForward(Linear expand, Activation activation, Linear contract)
        : expand_(std::move(expand)), contract_(std::move(contract)), activation_(activation) {}

    void add_to(MatrixView residual, ConstMatrixView input) const {
        thread_local MatrixScratch scratch;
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
