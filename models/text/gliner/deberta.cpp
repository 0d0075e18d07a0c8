#include "models/text/gliner/deberta.h"

#include <cmath>

#include "support/error.h"

namespace earful::gliner {
namespace {

Settings checked(const Settings& settings) {
    if (settings.text("model_type") != "deberta-v2" ||
        settings.flag("relative_attention") != true || settings.flag("share_att_key") != true ||
        settings.flag("position_biased_input") != false ||
        settings.text("norm_rel_ebd") != "layer_norm" ||
        settings.text("hidden_act").value_or("gelu") != "gelu" ||
        settings.index("type_vocab_size").value_or(0) != 0 ||
        settings.index("conv_kernel_size").value_or(0) != 0)
        fail({Remedy::browse(Option::model)}, "{} is for an encoder other than DeBERTa-v3",
             settings.path().string());
    return settings;
}

}  // namespace

std::vector<std::size_t> distance_rows(std::size_t tokens, std::size_t buckets, std::size_t reach) {
    const std::size_t exact = buckets / 2;
    const auto middle = static_cast<float>(exact);
    std::vector<std::size_t> rows(2 * tokens - 1);
    for (std::size_t distance = 0; distance < tokens; ++distance) {
        std::size_t bucket = distance;
        if (distance > exact) {  // In float, as the reference's rounding decides a few.
            const float share = std::log(static_cast<float>(distance) / middle) /
                                std::log(static_cast<float>(reach - 1) / middle);
            bucket = exact + static_cast<std::size_t>(std::ceil(share * (middle - 1)));
        }
        rows[tokens - 1 + distance] = std::min(buckets + bucket, 2 * buckets - 1);
        rows[tokens - 1 - distance] = buckets - std::min(bucket, buckets);
    }
    return rows;
}

Deberta::Deberta(const Checkpoint& checkpoint, const std::string& name, const Settings& settings,
                 Compute& compute)
    : compute_(&compute),
      config_(checked(settings), {}),
      vocabulary_(checkpoint.shape(name + ".embeddings.word_embeddings.weight", 2).front()),
      most_tokens_(settings.size("max_position_embeddings", largest_size)),
      epsilon_(static_cast<float>(settings.number("layer_norm_eps").value_or(1e-7))),
      words_(checkpoint, name + ".embeddings.word_embeddings", vocabulary_, width()),
      norm_(checkpoint, name + ".embeddings.LayerNorm", width(), compute, epsilon_) {
    const std::size_t buckets = settings.size("position_buckets", most_tokens_);
    if (buckets < 4) checkpoint.fail_mismatched("it has too few position buckets");
    rows_ = distance_rows(most_tokens_, buckets, most_tokens_);
    std::vector<float> values =
        checkpoint.read(name + ".encoder.rel_embeddings.weight", {2 * buckets, width()});
    const MatrixView distances(values, width());
    LayerNorm(checkpoint, name + ".encoder.LayerNorm", width(), compute, epsilon_)
        .apply(distances, distances);

    const PostNormBlock::Names names{".attention.self.query_proj", ".attention.self.key_proj",
                                     ".attention.self.value_proj"};
    MatrixScratch scratch;
    const MatrixView projected = scratch.shaped(distances.rows(), 2 * width());
    for (const std::string& block :
         block_names(checkpoint, name + ".encoder", config_, "layer", names.query)) {
        Linear(stacked({linear_source(checkpoint, block + names.key, width(), width()),
                        linear_source(checkpoint, block + names.query, width(), width())}),
               compute, Quantise::never)
            .apply(distances, projected);
        Layer& layer =
            layers_.emplace_back(Layer{{checkpoint, block, names, config_, epsilon_, compute}, {}});
        const auto head_at = [&](std::size_t column) {
            return Linear(rows_source(projected.slice_columns(column, config_.attention.head_size)),
                          compute, Quantise::never);
        };
        for (std::size_t column = 0; column < width(); column += config_.attention.head_size)
            layer.heads.push_back({head_at(column), head_at(width() + column)});
    }
}

std::vector<float> Deberta::run(std::span<const Token> tokens) const {
    assert(tokens.size() <= most_tokens_);
    std::vector<float> states(tokens.size() * width());
    const MatrixView x(states, width());
    words_.look_up(tokens, x);
    norm_.apply(x, x);
    MatrixScratch scratch;
    for (const Layer& layer : layers_) {
        layer.block.forward(
            x,
            [&](ConstMatrixView projected, MatrixView output) {
                compute_->pool().for_each(layer.heads.size(), [&](std::size_t head) {
                    attend(layer.heads[head], head, projected, output);
                });
            },
            scratch);
    }
    return states;
}

void Deberta::attend(const Head& head, std::size_t index, ConstMatrixView projected,
                     MatrixView output) const {
    const std::size_t tokens = projected.rows();
    const std::size_t size = config_.attention.head_size;
    const auto part = [&](std::size_t which) {
        return projected.slice_columns(which * width() + index * size, size);
    };
    std::array<BorrowedScratch, 3> scratch;
    const MatrixView scores = scratch[0].shaped(tokens, tokens);
    // The odd stride keeps a walk down a column from meeting one cache set again and again.
    const std::size_t distances = head.distance_keys.outputs();
    const MatrixView by_query = scratch[1].shaped(tokens, distances);
    const MatrixView by_key =
        scratch[2].shaped(tokens, distances + panel_width).slice_columns(0, distances);
    Linear(rows_source(part(1)), *compute_, Quantise::never).apply(part(0), scores);
    head.distance_keys.apply(part(0), by_query);
    head.distance_queries.apply(part(1), by_key);

    const float scale = 1 / std::sqrt(3 * static_cast<float>(size));
    for (std::size_t query = 0; query < tokens; ++query) {
        const auto row = scores.row(query);
        const auto own = by_query.row(query);
        for (std::size_t key = 0; key < tokens; ++key) {
            const std::size_t distance = rows_[most_tokens_ - 1 + query - key];
            row[key] = (row[key] + own[distance] + by_key.row(key)[distance]) * scale;
        }
        compute_->kernels().softmax(row.data(), tokens);
    }
    Linear(columns_source(part(2)), *compute_, Quantise::never)
        .apply(scores, output.slice_columns(index * size, size));
}

}  // namespace earful::gliner
