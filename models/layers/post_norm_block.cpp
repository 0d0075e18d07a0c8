#include "models/layers/post_norm_block.h"

namespace earful {

PostNormBlock::PostNormBlock(const Checkpoint& checkpoint, const std::string& name,
                             const Names& names, const StackConfig& config, float epsilon,
                             Compute& compute)
    : compute_(&compute),
      query_key_value_(
          stacked({linear_source(checkpoint, name + names.query, config.width, config.width),
                   linear_source(checkpoint, name + names.key, config.width, config.width),
                   linear_source(checkpoint, name + names.value, config.width, config.width)}),
          compute),
      attention_output_(linear_source(checkpoint, name + names.output, config.width, config.width),
                        compute),
      attention_norm_(checkpoint, name + names.attention_norm, config.width, compute, epsilon),
      feed_forward_(
          linear_source(checkpoint, name + names.expand, config.hidden_width, config.width),
          Activation::gelu,
          linear_source(checkpoint, name + names.contract, config.width, config.hidden_width),
          compute),
      last_norm_(checkpoint, name + names.last_norm, config.width, compute, epsilon) {}

void PostNormBlock::forward(MatrixView x, const Attention& attend, MatrixScratch& scratch) const {
    const std::size_t width = x.columns();
    const MatrixView room = scratch.shaped(4 * x.rows(), width);
    const MatrixView attended = room.slice_rows(0, x.rows());
    const MatrixView projected(room.slice_rows(x.rows(), 3 * x.rows()).flat(), 3 * width);

    compute_->for_row_blocks(x.rows(), [&](std::size_t first, std::size_t count) {
        query_key_value_.apply(x.slice_rows(first, count), projected.slice_rows(first, count));
    });
    attend(projected, attended);
    compute_->for_row_blocks(x.rows(), [&](std::size_t first, std::size_t count) {
        const MatrixView rows = x.slice_rows(first, count);
        attention_output_.add_to(rows, attended.slice_rows(first, count));
        attention_norm_.apply(rows, rows);
        feed_forward_.add_to(rows, rows);
        last_norm_.apply(rows, rows);
    });
}

}  // namespace earful
