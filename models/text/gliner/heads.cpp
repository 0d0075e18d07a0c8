#include "models/text/gliner/heads.h"

namespace earful::gliner {
namespace {

constexpr std::size_t expansion = 4;

/// One of the `blocks` of columns of a first layer. The first has the bias.
Linear column_block(const Checkpoint& checkpoint, const std::string& name, std::size_t width,
                    std::size_t block, std::size_t blocks, Compute& compute) {
    const std::vector<float> weights =
        checkpoint.read(name + ".weight", {expansion * width, blocks * width});
    LinearSource source =
        rows_source(ConstMatrixView(weights, blocks * width).slice_columns(block * width, width));
    if (block == 0) source.bias = checkpoint.read(name + ".bias", {expansion * width});
    return {source, compute};
}

/// relu(sums + addend), where `addend` is one row.
void add_and_rectify(MatrixView sums, std::span<const float> addend) {
    for (std::size_t r = 0; r < sums.rows(); ++r) {
        const auto row = sums.row(r);
        for (std::size_t c = 0; c < row.size(); ++c) row[c] = std::max(0.0F, row[c] + addend[c]);
    }
}

}  // namespace

Projection::Projection(const Checkpoint& checkpoint, const std::string& name, std::size_t width,
                       Compute& compute)
    : expand_(linear_source(checkpoint, name + ".0", expansion * width, width), compute),
      contract_(linear_source(checkpoint, name + ".3", width, expansion * width), compute) {}

std::vector<float> Projection::operator()(ConstMatrixView input) const {
    const std::vector<float> hidden = expand_.applied(input, Activation::relu);
    return contract_.applied({hidden, expand_.outputs()});
}

PairProjection::PairProjection(const Checkpoint& checkpoint, const std::string& name,
                               std::size_t width, Compute& compute)
    : left_(column_block(checkpoint, name + ".0", width, 0, 2, compute)),
      right_(column_block(checkpoint, name + ".0", width, 1, 2, compute)),
      contract_(linear_source(checkpoint, name + ".3", width, expansion * width), compute) {}

std::vector<float> PairProjection::in_step(ConstMatrixView left, ConstMatrixView right) const {
    std::vector<float> hidden = left_.applied(left);
    right_.add_to({hidden, left_.outputs()}, right);
    for (float& value : hidden) value = std::max(0.0F, value);
    return contract_.applied({hidden, left_.outputs()});
}

std::vector<float> PairProjection::crossed(ConstMatrixView left, ConstMatrixView right) const {
    const std::vector<float> lefts = left_.applied(left);
    const std::vector<float> rights = right_.applied(right);
    std::vector<float> output(left.rows() * right.rows() * contract_.outputs());
    for (std::size_t r = 0; r < left.rows(); ++r) {
        std::vector<float> values = rights;
        const MatrixView hidden(values, left_.outputs());
        add_and_rectify(hidden, ConstMatrixView(lefts, left_.outputs()).row(r));
        contract_.apply(
            hidden,
            MatrixView(output, contract_.outputs()).slice_rows(r * right.rows(), right.rows()));
    }
    return output;
}

BothWays::BothWays(const Checkpoint& checkpoint, std::size_t width, Compute& compute)
    : compute_(&compute),
      directions_{Lstm(checkpoint, "rnn.lstm", "l0", width, width / 2, compute),
                  Lstm(checkpoint, "rnn.lstm", "l0_reverse", width, width / 2, compute)} {}

std::vector<float> BothWays::operator()(ConstMatrixView words) const {
    std::vector<float> states(words.rows() * words.columns());
    const MatrixView output(states, words.columns());
    compute_->pool().for_each(2, [&](std::size_t direction) {
        Lstm::State state = directions_.at(direction).start();
        for (std::size_t step = 0; step < words.rows(); ++step) {
            const std::size_t word = direction == 0 ? step : words.rows() - 1 - step;
            directions_.at(direction).step(words.row(word), state);
            std::ranges::copy(state.hidden,
                              output.row(word).subspan(direction * state.hidden.size()).begin());
        }
    });
    return states;
}

Scorer::Scorer(const Checkpoint& checkpoint, std::size_t width, Compute& compute)
    : compute_(&compute),
      project_words_(linear_source(checkpoint, "scorer.proj_token", 2 * width, width), compute),
      project_labels_(linear_source(checkpoint, "scorer.proj_label", 2 * width, width), compute),
      from_word_(column_block(checkpoint, "scorer.out_mlp.0", width, 0, 3, compute)),
      from_label_(column_block(checkpoint, "scorer.out_mlp.0", width, 1, 3, compute)),
      from_product_(column_block(checkpoint, "scorer.out_mlp.0", width, 2, 3, compute)),
      output_(linear_source(checkpoint, "scorer.out_mlp.3", 3, expansion * width), compute,
              Quantise::never) {}

std::vector<float> Scorer::operator()(ConstMatrixView words, ConstMatrixView labels) const {
    const std::size_t width = words.columns();
    const std::vector<float> label_values = project_labels_.applied(labels);
    const ConstMatrixView label_halves(label_values, 2 * width);
    const std::vector<float> label_sums = from_label_.applied(label_halves.slice_columns(0, width));

    std::vector<float> logits(words.rows() * labels.rows() * 3);
    compute_->for_row_blocks(words.rows(), [&](std::size_t first, std::size_t count) {
        const std::vector<float> word_values =
            project_words_.applied(words.slice_rows(first, count));
        const ConstMatrixView word_halves(word_values, 2 * width);
        const std::vector<float> word_sums =
            from_word_.applied(word_halves.slice_columns(0, width));
        std::vector<float> products(count * width);
        std::vector<float> sums;
        for (std::size_t label = 0; label < labels.rows(); ++label) {
            for (std::size_t r = 0; r < count; ++r) {
                std::ranges::transform(word_halves.row(r).subspan(width),
                                       label_halves.row(label).subspan(width), &products[r * width],
                                       std::multiplies());
            }
            sums = word_sums;
            const MatrixView hidden(sums, expansion * width);
            from_product_.add_to(hidden, {products, width});
            add_and_rectify(hidden, ConstMatrixView(label_sums, expansion * width).row(label));
            output_.apply(hidden, MatrixView(logits, labels.rows() * 3)
                                      .slice_rows(first, count)
                                      .slice_columns(label * 3, 3));
        }
    });
    return logits;
}

}  // namespace earful::gliner
