#include "models/whisper/encoder.h"

#include "models/layers/attention.h"
#include "models/whisper/layer_names.h"

namespace earful::whisper {

Encoder::Encoder(const Checkpoint& checkpoint, const Config& config, Compute& compute,
                 const Cancellation& cancellation)
    : compute_(compute),
      config_(config.encoder),
      // The first layer is a hundredth of the work, and rounding its input would blur the spectrum.
      first_convolution_(checkpoint, "model.encoder.conv1", {config.mel_bins, config.width, 3, 1},
                         compute, Quantise::never),
      second_convolution_(checkpoint, "model.encoder.conv2", {config.width, config.width, 3, 2},
                          compute),
      positions_(checkpoint.read("model.encoder.embed_positions.weight",
                                 {config_.positions, config.width})),
      final_norm_(checkpoint, "model.encoder.layer_norm", config.width, compute) {
    const std::size_t width = config.width;
    for (const auto& name : block_names(checkpoint, "encoder", config_)) {
        cancellation.throw_if_requested();
        blocks_.push_back(
            {LayerNorm(checkpoint, name + ".self_attn_layer_norm", width, compute),
             Linear(self_attention_source(checkpoint, name, width), compute),
             Linear(attention_source(checkpoint, name + ".self_attn", "out", width), compute),
             LayerNorm(checkpoint, name + ".final_layer_norm", width, compute),
             load_feed_forward(checkpoint, name, config_, compute)});
    }
}

Encoder::Scratch Encoder::make_scratch() const {
    return {{}, {}, {1, config_.attention, config_.positions, CacheUse::encoding, compute_}};
}

KeyValueCache Encoder::make_memory() const {
    return {blocks_.size(), config_.attention, config_.positions, CacheUse::encoding, compute_};
}

ConstMatrixView Encoder::encode(ConstMatrixView features, Scratch& scratch,
                                const Cancellation& cancellation) const {
    const MatrixView x = embed(features, scratch);
    for (const Block& block : blocks_) {
        cancellation.throw_if_requested();
        forward(block, x, scratch);
    }
    final_norm_.apply(x, x);
    return x;
}

ConstMatrixView Encoder::encode_and_keep(ConstMatrixView features, KeyValueCache& kept,
                                         Scratch& scratch, const Cancellation& cancellation) const {
    const MatrixView x = embed(features, scratch);
    for (std::size_t layer = 0; layer < blocks_.size(); ++layer) {
        cancellation.throw_if_requested();
        forward(blocks_[layer], x, scratch);
        kept.copy_from(scratch.keys_and_values, 0, layer, 0);
    }
    final_norm_.apply(x, x);
    return x;
}

ConstMatrixView Encoder::encode_start(ConstMatrixView features, const KeyValueCache& kept,
                                      Scratch& scratch, const Cancellation& cancellation) const {
    const MatrixView x = embed(features, scratch);
    for (std::size_t layer = 0; layer < blocks_.size(); ++layer) {
        cancellation.throw_if_requested();
        scratch.keys_and_values.copy_from(kept, layer, 0, x.rows());
        forward(blocks_[layer], x, scratch);
    }
    final_norm_.apply(x, x);
    return x;
}

MatrixView Encoder::embed(ConstMatrixView features, Scratch& scratch) const {
    const std::size_t width = config_.attention.width();
    const MatrixView convolved = scratch.convolved.shaped(features.rows(), width);
    const MatrixView x =
        scratch.states.shaped(second_convolution_.output_frames(features.rows()), width);

    first_convolution_.apply(features, convolved, Activation::gelu);
    second_convolution_.apply(convolved, x, Activation::gelu);
    add_to(x, ConstMatrixView(positions_, width).slice_rows(0, x.rows()));
    return x;
}

// Only attention mixes frames. Before and after it, each core takes a block of rows through the
// whole chain of layers while that block is in its cache.
void Encoder::forward(const Block& block, MatrixView x, Scratch& scratch) const {
    const std::size_t width = x.columns();
    const MatrixView attended = scratch.convolved.shaped(x.rows(), width);

    compute_.for_row_blocks(x.rows(), [&](std::size_t first, std::size_t count) {
        thread_local MatrixScratch normed_rows;
        thread_local MatrixScratch projected_rows;
        const MatrixView normed = normed_rows.shaped(count, width);
        const MatrixView projected = projected_rows.shaped(count, 3 * width);
        block.attention_norm.apply(x.slice_rows(first, count), normed);
        block.query_key_value.apply(normed, projected);
        copy(projected.slice_columns(0, width), attended.slice_rows(first, count));
        scratch.keys_and_values.store(0, first, projected.slice_columns(width, 2 * width));
    });

    attend_to_all(scratch.keys_and_values, config_.positions, attended, attended, compute_);

    compute_.for_row_blocks(x.rows(), [&](std::size_t first, std::size_t count) {
        thread_local MatrixScratch normed_rows;
        const MatrixView rows = x.slice_rows(first, count);
        const MatrixView normed = normed_rows.shaped(count, width);
        block.attention_output.add_to(rows, attended.slice_rows(first, count));
        block.feed_forward_norm.apply(rows, normed);
        block.feed_forward.add_to(rows, normed);
    });
}

}  // namespace earful::whisper
