#include "models/speech/conformer/block.h"

#include "models/layers/batch_norm.h"
#include "models/speech/conformer/idle_units.h"

namespace earful::conformer {
namespace {

FeedForward load_half(const Checkpoint& checkpoint, const std::string& name, const Config& config,
                      Compute& compute) {
    const std::size_t width = config.stack.width;
    const std::size_t hidden = config.stack.hidden_width;
    LinearSource expand =
        linear_source(checkpoint, name + ".linear1", hidden, width, config.linear_bias);
    LinearSource contract =
        linear_source(checkpoint, name + ".linear2", width, hidden, config.linear_bias);
    if (compute.precision() == Precision::int8) drop_idle_units(expand, contract);
    return {expand, Activation::silu, scaled(std::move(contract), 0.5F), compute,
            Quantise::coarsely};
}

LinearSource pointwise_source(const Checkpoint& checkpoint, const std::string& name,
                              std::size_t widths, const Config& config) {
    const std::size_t width = config.stack.width;
    return linear_source(checkpoint, name, {widths * width, width, 1}, config.convolution_bias);
}

}  // namespace

Block::Depthwise::Depthwise(const Checkpoint& checkpoint, const std::string& name,
                            const Config& config)
    : taps(config.taps * config.stack.width), bias(config.stack.width) {
    const std::size_t width = config.stack.width;
    const auto stored = checkpoint.read(name + ".depthwise_conv.weight", {width, 1, config.taps});
    if (config.convolution_bias == Bias::present)
        bias = checkpoint.read(name + ".depthwise_conv.bias", {width});
    const BatchNorm norm(checkpoint, name + ".norm", width);
    for (std::size_t c = 0; c < width; ++c) {
        bias[c] = bias[c] * norm.scale[c] + norm.shift[c];
        for (std::size_t k = 0; k < config.taps; ++k)
            taps[k * width + c] = stored[c * config.taps + k] * norm.scale[c];
    }
}

Block::Block(const Checkpoint& checkpoint, const std::string& name, const Config& config,
             ConstMatrixView distances, Compute& compute)
    : compute_(&compute),
      taps_(config.taps),
      first_norm_(checkpoint, name + ".norm_feed_forward1", config.stack.width, compute),
      first_half_(load_half(checkpoint, name + ".feed_forward1", config, compute)),
      attention_norm_(checkpoint, name + ".norm_self_att", config.stack.width, compute),
      query_key_value_(query_key_value_source(checkpoint, name + ".self_attn", config.stack.width,
                                              config.linear_bias, config.linear_bias),
                       compute, Quantise::coarsely),
      attention_(checkpoint, name + ".self_attn", config.stack.attention, distances, compute),
      attention_output_(linear_source(checkpoint, name + ".self_attn.o_proj", config.stack.width,
                                      config.stack.width, config.linear_bias),
                        compute, Quantise::coarsely),
      convolution_norm_(checkpoint, name + ".norm_conv", config.stack.width, compute),
      convolution_input_(pointwise_source(checkpoint, name + ".conv.pointwise_conv1", 2, config),
                         Activation::sigmoid, compute, Quantise::coarsely),
      depthwise_(checkpoint, name + ".conv", config),
      convolution_output_(pointwise_source(checkpoint, name + ".conv.pointwise_conv2", 1, config),
                          compute, Quantise::coarsely),
      second_norm_(checkpoint, name + ".norm_feed_forward2", config.stack.width, compute),
      second_half_(load_half(checkpoint, name + ".feed_forward2", config, compute)),
      final_norm_(checkpoint, name + ".norm_out", config.stack.width, compute) {}

// Attention and the depthwise filter mix frames. Between them, each core takes a block of rows
// through a whole chain of layers.
void Block::forward(MatrixView x, Scratch& scratch, Past* past, std::size_t kept) const {
    const std::size_t width = x.columns();
    const std::size_t padding = taps_ / 2;
    const MatrixView projected = scratch.projected.shaped(x.rows(), 3 * width);
    const MatrixView attended = scratch.attended.shaped(x.rows(), width);
    const MatrixView gated = scratch.gated.shaped(x.rows() + 2 * padding, width);
    std::ranges::fill(gated.slice_rows(0, padding).flat(), 0.0F);
    std::ranges::fill(gated.slice_rows(padding + x.rows(), padding).flat(), 0.0F);
    if (past != nullptr) std::ranges::copy(past->gated, gated.data());
    const auto for_rows = [&](auto chain) {
        const auto run = [&](std::size_t first, std::size_t count) {
            chain(x.slice_rows(first, count),
                  [=](MatrixView all) { return all.slice_rows(first, count); });
        };
        // With fewer, each core would read all the weights for little work, so they share columns.
        constexpr std::size_t least_rows_each = 20;
        if (x.rows() < least_rows_each * compute_->pool().available()) return run(0, x.rows());
        compute_->for_row_blocks(x.rows(), run);
    };

    for_rows([&](MatrixView rows, auto own) {
        first_half_.add_to(rows, rows, first_norm_.as_prologue());
        query_key_value_.apply(attention_norm_.as_prologue(), rows, own(projected));
    });
    attend(projected, attended, past, kept);
    for_rows([&](MatrixView rows, auto own) {
        attention_output_.add_to(rows, own(attended));
        convolution_input_.apply(rows, own(gated.slice_rows(padding, x.rows())),
                                 convolution_norm_.as_prologue());
    });
    for_rows([&](MatrixView rows, auto own) {
        convolution_output_.add_to(rows, own(gated),
                                   [this](auto from, auto to) { filter(from, to); });
        second_half_.add_to(rows, rows, second_norm_.as_prologue());
        final_norm_.apply(rows, rows);
    });
    if (past == nullptr) return;
    const auto last = gated.slice_rows(kept, padding).flat();
    past->gated.assign(last.begin(), last.end());
}

void Block::filter(ConstMatrixView input, MatrixView output) const {
    const Kernels& kernels = compute_->kernels();
    copy(ConstMatrixView(depthwise_.bias.data(), output.rows(), output.columns(), 0), output);
    kernels.add_filtered(input.data(), depthwise_.taps.data(), taps_, output.columns(),
                         output.rows(), output.data());
    kernels.activate(Activation::silu, output.data(), output.flat().size());
}

void Block::attend(ConstMatrixView projected, MatrixView attended, Past* past,
                   std::size_t kept) const {
    const std::size_t width = attended.columns();
    const ConstMatrixView queries = projected.slice_columns(0, width);
    const ConstMatrixView fresh = projected.slice_columns(width, 2 * width);
    if (past == nullptr) return attention_.apply(queries, fresh, attended);
    const std::size_t earlier = past->memory.size() / fresh.columns();
    past->memory.resize((earlier + fresh.rows()) * fresh.columns());
    const MatrixView memory(past->memory, fresh.columns());
    copy(fresh, memory.slice_rows(earlier, fresh.rows()));
    attention_.apply(queries, memory, attended);
    past->memory.resize((earlier + kept) * fresh.columns());
}

}  // namespace earful::conformer
