#include "models/layers/encoder_block.h"

#include "models/layers/attention.h"

namespace earful {
namespace {

/// The wider a model, the less a product's rounding matters.
Quantise quantise_for(const StackConfig& config) {
    return config.width >= 1024 ? Quantise::coarsely : Quantise::allowed;
}

}  // namespace

EncoderBlock::EncoderBlock(const Checkpoint& checkpoint, const std::string& name,
                           const StackConfig& config, Bias key_bias, Compute& compute)
    : compute_(&compute),
      attention_norm_(checkpoint, name + ".self_attn_layer_norm", config.width, compute),
      query_key_value_(query_key_value_source(checkpoint, name + ".self_attn", config.width,
                                              Bias::present, key_bias),
                       compute, quantise_for(config)),
      attention_output_(
          linear_source(checkpoint, name + ".self_attn.out_proj", config.width, config.width),
          compute, quantise_for(config)),
      feed_forward_norm_(checkpoint, name + ".final_layer_norm", config.width, compute),
      feed_forward_(linear_source(checkpoint, name + ".fc1", config.hidden_width, config.width),
                    Activation::gelu,  // The erf form: the tanh form breaks parity.
                    linear_source(checkpoint, name + ".fc2", config.width, config.hidden_width),
                    compute, quantise_for(config)) {}

// Only attention mixes frames. Before and after it, each core takes a block of rows through the
// whole chain of layers while that block is in its cache.
void EncoderBlock::forward(MatrixView x, KeyValueCache& memory, std::size_t frames,
                           MatrixScratch& scratch) const {
    const std::size_t width = x.columns();
    const MatrixView attended = scratch.shaped(x.rows(), width);

    compute_->for_row_blocks(x.rows(), [&](std::size_t first, std::size_t count) {
        BorrowedScratch normed_rows;
        BorrowedScratch projected_rows;
        const MatrixView normed = normed_rows.shaped(count, width);
        const MatrixView projected = projected_rows.shaped(count, 3 * width);
        attention_norm_.apply(x.slice_rows(first, count), normed);
        query_key_value_.apply(normed, projected);
        copy(projected.slice_columns(0, width), attended.slice_rows(first, count));
        memory.store(0, first, projected.slice_columns(width, 2 * width));
    });

    attend_to_all(memory, frames, attended, attended, *compute_);

    compute_->for_row_blocks(x.rows(), [&](std::size_t first, std::size_t count) {
        BorrowedScratch normed_rows;
        const MatrixView rows = x.slice_rows(first, count);
        const MatrixView normed = normed_rows.shaped(count, width);
        attention_output_.add_to(rows, attended.slice_rows(first, count));
        feed_forward_norm_.apply(rows, normed);
        feed_forward_.add_to(rows, normed);
    });
}

}  // namespace earful
