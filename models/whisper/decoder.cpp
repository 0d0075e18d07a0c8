#include "models/whisper/decoder.h"

#include "models/whisper/layer_names.h"

namespace earful::whisper {
namespace {

Linear load_token_matrix(const Checkpoint& checkpoint, const std::string& name,
                         const Config& config, Compute& compute) {
    return {linear_source(checkpoint, name, config.vocabulary_size, config.width, Bias::absent),
            compute};
}

void keep_queries(std::span<const DecoderInput> inputs, std::size_t layer,
                  ConstMatrixView queries) {
    const std::size_t width = queries.columns();
    for (std::size_t first = 0; const DecoderInput& input : inputs) {
        const std::size_t count = input.tokens.size();
        if (input.queries.rows() > 0) {
            copy(queries.slice_rows(first, count), input.queries.slice_rows(input.position, count)
                                                       .slice_columns(layer * width, width));
        }
        first += count;
    }
}

}  // namespace

Decoder::Decoder(const Checkpoint& checkpoint, const Config& config, Compute& compute,
                 const Cancellation& cancellation)
    : compute_(compute),
      config_(config.decoder),
      embedding_(load_token_matrix(checkpoint, "model.decoder.embed_tokens", config, compute)),
      positions_(checkpoint.read("model.decoder.embed_positions.weight",
                                 {config_.positions, config.width})),
      final_norm_(checkpoint, "model.decoder.layer_norm", config.width, compute) {
    if (!config.tied_embedding) {
        untied_output_ = load_token_matrix(checkpoint, "proj_out", config, compute);
    }
    const std::size_t width = config.width;
    for (const auto& name : block_names(checkpoint, "decoder", config_)) {
        cancellation.throw_if_requested();
        blocks_.push_back(
            {LayerNorm(checkpoint, name + ".self_attn_layer_norm", width, compute),
             Linear(self_attention_source(checkpoint, name, width), compute),
             Linear(attention_source(checkpoint, name + ".self_attn", "out", width), compute),
             LayerNorm(checkpoint, name + ".encoder_attn_layer_norm", width, compute),
             Linear(attention_source(checkpoint, name + ".encoder_attn", "q", width), compute),
             Linear(attention_source(checkpoint, name + ".encoder_attn", "out", width), compute),
             LayerNorm(checkpoint, name + ".final_layer_norm", width, compute),
             load_feed_forward(checkpoint, name, config_, compute)});
    }
}

KeyValueCache Decoder::make_past() const {
    return {config_.layers, config_.attention, config_.positions, CacheUse::decoding, compute_};
}

MatrixView Decoder::decode(std::span<const DecoderInput> inputs, Scratch& scratch) const {
    const MatrixView x = embed(inputs, scratch);
    for (std::size_t layer = 0; layer < blocks_.size(); ++layer) forward(layer, inputs, x, scratch);
    return score(inputs, x, scratch);
}

MatrixView Decoder::embed(std::span<const DecoderInput> inputs, Scratch& scratch) const {
    std::size_t rows = 0;
    scratch.sequences.clear();
    for (const DecoderInput& input : inputs) {
        scratch.sequences.push_back(
            {rows, input.tokens.size(), input.past, input.position, input.source});
        rows += input.tokens.size();
    }
    const MatrixView x = scratch.x.shaped(rows, embedding_.inputs());
    const ConstMatrixView positions(positions_, x.columns());
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        const MatrixView own = x.slice_rows(scratch.sequences[i].first, inputs[i].tokens.size());
        for (std::size_t r = 0; r < own.rows(); ++r) {
            embedding_.read_row(inputs[i].tokens[r], own.row(r));
        }
        add_to(own, positions.slice_rows(inputs[i].position, own.rows()));
    }
    return x;
}

void Decoder::forward(std::size_t layer, std::span<const DecoderInput> inputs, MatrixView x,
                      Scratch& scratch) const {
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
    keep_queries(inputs, layer, queries);
    attend_to_sources(scratch.sequences, layer, queries, attended, compute_);
    block.cross_output.add_to(x, attended);

    block.feed_forward_norm.apply(x, normed);
    block.feed_forward.add_to(x, normed);
}

MatrixView Decoder::score(std::span<const DecoderInput> inputs, ConstMatrixView x,
                          Scratch& scratch) const {
    const MatrixView normed = scratch.normed.shaped(x.rows(), x.columns());
    std::size_t end = 0;
    std::size_t scored = 0;
    for (const DecoderInput& input : inputs) {
        end += input.tokens.size();
        final_norm_.apply(x.slice_rows(end - input.scored, input.scored),
                          normed.slice_rows(scored, input.scored));
        scored += input.scored;
    }
    const Linear& output = untied_output_ ? *untied_output_ : embedding_;
    const MatrixView logits = scratch.logits.shaped(scored, output.outputs());
    output.apply(normed.slice_rows(0, scored), logits);
    return logits;
}

CrossKvProjector load_cross_kv_projector(const Checkpoint& checkpoint, const Config& config,
                                         Compute& compute) {
    std::vector<LinearSource> layers;
    for (const auto& name : block_names(checkpoint, "decoder", config.decoder)) {
        const std::string attention = name + ".encoder_attn";
        layers.push_back(stacked({attention_source(checkpoint, attention, "k", config.width),
                                  attention_source(checkpoint, attention, "v", config.width)}));
    }
    return {layers, config.decoder.attention, compute};
}

}  // namespace earful::whisper
