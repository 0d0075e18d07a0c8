#include "models/layers/cross_decoder.h"

#include "support/profile.h"

namespace earful {
namespace {

void keep_queries(std::span<const DecoderInput> inputs, std::size_t layer, ConstMatrixView queries,
                  std::size_t head_size) {
    for (std::size_t first = 0; const DecoderInput& input : inputs) {
        const std::size_t count = input.tokens.size();
        for (std::size_t i = 0; i < input.alignment_heads.size(); ++i) {
            const AlignmentHead& kept = input.alignment_heads[i];
            if (kept.layer != layer) continue;
            copy(queries.slice_rows(first, count).slice_columns(kept.head * head_size, head_size),
                 input.queries.slice_rows(input.position, count)
                     .slice_columns(i * head_size, head_size));
        }
        first += count;
    }
}

CrossKvProjector load_projector(const Checkpoint& checkpoint, const CrossDecoder::Design& design,
                                Compute& compute) {
    const std::size_t width = design.config.width;
    std::vector<LinearSource> layers;
    for (const auto& name : block_names(checkpoint, design.stack, design.config)) {
        layers.push_back(
            stacked({linear_source(checkpoint, name + ".encoder_attn.k_proj", width, width,
                                   design.key_bias),
                     linear_source(checkpoint, name + ".encoder_attn.v_proj", width, width)}));
    }
    return {layers, design.config.attention, compute};
}

}  // namespace

CrossDecoder::CrossDecoder(const Checkpoint& checkpoint, Design design, Compute& compute,
                           const Cancellation& cancellation)
    : compute_(compute),
      config_(design.config),
      embedding_(design.embedding, compute),
      positions_(std::move(design.positions)),
      final_norm_(checkpoint, design.final_norm, config_.width, compute),
      projector_(load_projector(checkpoint, design, compute)) {
    const std::size_t width = config_.width;
    if (design.untied_output) untied_output_.emplace(*design.untied_output, compute);
    if (!design.embedding_norm.empty())
        embedding_norm_.emplace(checkpoint, design.embedding_norm, width, compute);
    const auto square = [&](const std::string& name) {
        return Linear(linear_source(checkpoint, name, width, width), compute);
    };
    for (const auto& name : block_names(checkpoint, design.stack, config_)) {
        cancellation.throw_if_requested();
        const std::string feed_forward = name + design.feed_forward;
        blocks_.push_back(
            {LayerNorm(checkpoint, name + design.self_norm, width, compute),
             Linear(query_key_value_source(checkpoint, name + ".self_attn", width, Bias::present,
                                           design.key_bias),
                    compute),
             square(name + ".self_attn" + design.attention_output),
             LayerNorm(checkpoint, name + design.cross_norm, width, compute),
             square(name + ".encoder_attn.q_proj"),
             square(name + ".encoder_attn" + design.attention_output),
             LayerNorm(checkpoint, name + design.feed_forward_norm, width, compute),
             FeedForward(
                 linear_source(checkpoint, feed_forward + ".fc1", config_.hidden_width, width),
                 design.activation,
                 linear_source(checkpoint, feed_forward + ".fc2", width, config_.hidden_width),
                 compute)});
    }
}

KeyValueCache CrossDecoder::make_past(std::size_t capacity) const {
    return {config_.layers, config_.attention, capacity, CacheUse::decoding, compute_};
}

MatrixView CrossDecoder::decode(std::span<const DecoderInput> inputs, Context& context) const {
    const StageScope stage(Stage::decoder);
    auto& scratch = context.scratch<DecoderScratch>();
    const MatrixView x = embed_tokens(inputs, embedding_, scratch);
    const ConstMatrixView positions(positions_, x.columns());
    for (const SequenceRows& sequence : scratch.sequences) {
        add_to(x.slice_rows(sequence.first, sequence.count),
               positions.slice_rows(sequence.position, sequence.count));
    }
    if (embedding_norm_) embedding_norm_->apply(x, x);
    for (std::size_t layer = 0; layer < blocks_.size(); ++layer) forward(layer, inputs, x, scratch);
    return score_tokens(inputs, x, final_norm_, untied_output_ ? *untied_output_ : embedding_,
                        scratch);
}

void CrossDecoder::forward(std::size_t layer, std::span<const DecoderInput> inputs, MatrixView x,
                           DecoderScratch& scratch) const {
    const Block& block = blocks_[layer];
    const MatrixView normed = scratch.normed.shaped(x.rows(), x.columns());
    const MatrixView attended = scratch.attended.shaped(x.rows(), x.columns());
    const MatrixView projected = scratch.projected.shaped(x.rows(), 3 * x.columns());
    const MatrixView queries = projected.slice_columns(0, x.columns());

    block.self_norm.apply(x, normed);
    block.query_key_value.apply(normed, projected);
    attend_causally(scratch.sequences, layer, projected, attended, compute_);
    block.self_output.add_to(x, attended);

    block.cross_norm.apply(x, normed);
    block.cross_query.apply(normed, queries);
    keep_queries(inputs, layer, queries, config_.attention.head_size);
    attend_to_sources(scratch.sequences, layer, queries, attended, compute_);
    block.cross_output.add_to(x, attended);

    block.feed_forward_norm.apply(x, normed);
    block.feed_forward.add_to(x, normed);
}

}  // namespace earful
