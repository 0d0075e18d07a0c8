#include "models/speech/qwen3_asr/decoder.h"

#include "support/profile.h"

namespace earful::qwen3_asr {
namespace {

/// With fewer rows, reading the weights is the cost, so threads share each layer's columns.
constexpr std::size_t rows_worth_splitting = 48;

std::string stack_name(const Config& config) {
    return config.is_original ? "thinker.model" : "model.language_model";
}

/// Turns each value of a head's first half together with its fellow in the second.
void rotate(std::span<float> head, std::span<const float> sines_and_cosines) {
    const std::size_t half = head.size() / 2;
    for (std::size_t i = 0; i < half; ++i) {
        const float sine = sines_and_cosines[i];
        const float cosine = sines_and_cosines[half + i];
        const float first = head[i];
        head[i] = first * cosine - head[half + i] * sine;
        head[half + i] = head[half + i] * cosine + first * sine;
    }
}

}  // namespace

Decoder::Decoder(const Checkpoint& checkpoint, const Config& config,
                 const std::optional<LinearSource>& output, Compute& compute,
                 const Cancellation& cancellation)
    : compute_(compute),
      config_(config),
      embedding_(linear_source(checkpoint, stack_name(config) + ".embed_tokens",
                               config.vocabulary_size, config.decoder.width, Bias::absent),
                 compute),
      rotation_(config.key_value_shape.head_size / 2, config.rotation_base,
                config.key_value_shape.head_size / 2),
      final_norm_(checkpoint, stack_name(config) + ".norm", config.decoder.width, compute,
                  config.norm_epsilon) {
    if (output) untied_output_.emplace(*output, compute);
    const std::size_t width = config.decoder.width;
    const std::size_t queries = config.decoder.attention.width();
    const std::size_t keys = config.key_value_shape.width();
    const std::size_t hidden = config.decoder.hidden_width;
    for (const auto& name : block_names(checkpoint, stack_name(config), config.decoder)) {
        cancellation.throw_if_requested();
        const auto norm = [&](const char* part, std::size_t size) {
            return RmsNorm(checkpoint, name + part, size, compute, config.norm_epsilon);
        };
        const auto weights = [&](const char* part, std::size_t outputs, std::size_t inputs) {
            return linear_source(checkpoint, name + part, outputs, inputs, Bias::absent);
        };
        blocks_.push_back({norm(".input_layernorm", width),
                           Linear(stacked({weights(".self_attn.q_proj", queries, width),
                                           weights(".self_attn.k_proj", keys, width),
                                           weights(".self_attn.v_proj", keys, width)}),
                                  compute),
                           norm(".self_attn.q_norm", config.key_value_shape.head_size),
                           norm(".self_attn.k_norm", config.key_value_shape.head_size),
                           Linear(weights(".self_attn.o_proj", width, queries), compute),
                           norm(".post_attention_layernorm", width),
                           GatedLinear(stacked({weights(".mlp.up_proj", hidden, width),
                                                weights(".mlp.gate_proj", hidden, width)}),
                                       Activation::silu, compute),
                           Linear(weights(".mlp.down_proj", width, hidden), compute)});
    }
}

KeyValueCache Decoder::make_past() const {
    return {blocks_.size(), config_.key_value_shape, panel_width, CacheUse::decoding, compute_};
}

MatrixView Decoder::decode(std::span<const DecoderInput> inputs, Context& context) const {
    return run(inputs, embed_tokens(inputs, embedding_, context.scratch<DecoderScratch>()),
               context);
}

MatrixView Decoder::decode(const DecoderInput& input, std::size_t first_audio,
                           ConstMatrixView audio, Context& context) const {
    const MatrixView x = embed_tokens({&input, 1}, embedding_, context.scratch<DecoderScratch>());
    copy(audio, x.slice_rows(first_audio, audio.rows()));
    return run({&input, 1}, x, context);
}

MatrixView Decoder::run(std::span<const DecoderInput> inputs, MatrixView x,
                        Context& context) const {
    const StageScope stage(Stage::decoder);
    auto& scratch = context.scratch<DecoderScratch>();
    const MatrixView turns =
        context.scratch<MatrixScratch>().shaped(x.rows(), config_.key_value_shape.head_size);
    for (const SequenceRows& sequence : scratch.sequences) {
        for (std::size_t i = 0; i < sequence.count; ++i) {
            rotation_.write_halves(static_cast<double>(sequence.position + i),
                                   turns.row(sequence.first + i));
        }
    }
    for (std::size_t layer = 0; layer < blocks_.size(); ++layer) {
        context.checkpoint();
        forward(layer, x, turns, scratch);
    }
    return score_tokens(inputs, x, final_norm_, untied_output_ ? *untied_output_ : embedding_,
                        scratch);
}

void Decoder::forward(std::size_t layer, MatrixView x, ConstMatrixView turns,
                      DecoderScratch& scratch) const {
    const Block& block = blocks_[layer];
    const MatrixView normed = scratch.normed.shaped(x.rows(), x.columns());
    const MatrixView projected =
        scratch.projected.shaped(x.rows(), block.query_key_value.outputs());
    const MatrixView attended = scratch.attended.shaped(x.rows(), block.attention_output.inputs());
    const auto for_rows = [&](auto chain) {
        if (x.rows() < rows_worth_splitting) return chain(0, x.rows());
        compute_.for_row_blocks(x.rows(), chain);
    };

    for_rows([&](std::size_t first, std::size_t count) {
        const MatrixView own = projected.slice_rows(first, count);
        block.attention_norm.apply(x.slice_rows(first, count), normed.slice_rows(first, count));
        block.query_key_value.apply(normed.slice_rows(first, count), own);
        norm_and_rotate(block, own, turns.slice_rows(first, count));
    });
    attend_causally(scratch.sequences, layer, projected, attended, compute_);
    for_rows([&](std::size_t first, std::size_t count) {
        BorrowedScratch hidden_rows;
        const MatrixView hidden = hidden_rows.shaped(count, block.expand.outputs());
        const MatrixView rows = x.slice_rows(first, count);
        block.attention_output.add_to(rows, attended.slice_rows(first, count));
        block.feed_forward_norm.apply(rows, normed.slice_rows(first, count));
        block.expand.apply(normed.slice_rows(first, count), hidden);
        block.contract.add_to(rows, hidden);
    });
}

void Decoder::norm_and_rotate(const Block& block, MatrixView projected,
                              ConstMatrixView turns) const {
    const std::size_t query_heads = config_.decoder.attention.heads;
    const std::size_t key_heads = config_.key_value_shape.heads;
    for (std::size_t r = 0; r < projected.rows(); ++r) {
        const MatrixView heads(projected.row(r), config_.key_value_shape.head_size);
        const MatrixView queries = heads.slice_rows(0, query_heads);
        const MatrixView keys = heads.slice_rows(query_heads, key_heads);
        block.query_norm.apply(queries, queries);
        block.key_norm.apply(keys, keys);
        for (std::size_t h = 0; h < query_heads + key_heads; ++h)
            rotate(heads.row(h), turns.row(r));
    }
}

}  // namespace earful::qwen3_asr
