#pragma once

#include "models/layers/lstm.h"

// What GLiNER puts after its encoder. All are immutable, and matrices are [rows, width].
namespace earful::gliner {

/// Linear, ReLU, linear.
class Projection {
public:
    Projection(const Checkpoint& checkpoint, const std::string& name, std::size_t width,
               Compute& compute);
    std::vector<float> operator()(ConstMatrixView input) const;

private:
    Linear expand_;
    Linear contract_;
};

/// A projection of two vectors side by side. Each half of its first layer runs once for a vector,
/// however many pairs that is in.
class PairProjection {
public:
    PairProjection(const Checkpoint& checkpoint, const std::string& name, std::size_t width,
                   Compute& compute);
    /// For row `i` of both.
    std::vector<float> in_step(ConstMatrixView left, ConstMatrixView right) const;
    /// For every row of `left` with every row of `right`, which varies fastest.
    std::vector<float> crossed(ConstMatrixView left, ConstMatrixView right) const;

private:
    Linear left_;
    Linear right_;
    Linear contract_;
};

class BothWays {
public:
    BothWays(const Checkpoint& checkpoint, std::size_t width, Compute& compute);
    /// Each word's forward and backward states, side by side.
    std::vector<float> operator()(ConstMatrixView words) const;

private:
    Compute* compute_;
    std::array<Lstm, 2> directions_;
};

class Scorer {
public:
    Scorer(const Checkpoint& checkpoint, std::size_t width, Compute& compute);
    /// Logits, as [words, labels, start end inside].
    std::vector<float> operator()(ConstMatrixView words, ConstMatrixView labels) const;

private:
    Compute* compute_;
    Linear project_words_;
    Linear project_labels_;
    // The first layer's three blocks of columns. Only the last runs for every pair.
    Linear from_word_;
    Linear from_label_;
    Linear from_product_;
    Linear output_;
};

}  // namespace earful::gliner
