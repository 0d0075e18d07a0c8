#pragma once

#include "models/layers/embedding.h"
#include "models/layers/post_norm_block.h"

namespace earful::gliner {

/// For each distance from `1 - tokens` to `tokens - 1`, query less key, its row among the
/// 2 * `buckets` relative embeddings. Past `buckets` / 2, rows are spaced logarithmically.
std::vector<std::size_t> distance_rows(std::size_t tokens, std::size_t buckets, std::size_t reach);

/// DeBERTa-v3: tokens → norm → post-norm blocks. It has no positions; each head scores a pair by
/// content and content, query and distance, and key and distance. Immutable.
class Deberta {
public:
    Deberta(const Checkpoint& checkpoint, const std::string& name, const Settings& settings,
            Compute& compute);

    std::size_t width() const { return config_.width; }
    std::size_t vocabulary() const { return vocabulary_; }
    std::size_t most_tokens() const { return most_tokens_; }
    /// [tokens, width]
    std::vector<float> run(std::span<const Token> tokens) const;

private:
    /// The distances, through one head's own projections.
    struct Head {
        Linear distance_keys;
        Linear distance_queries;
    };
    struct Layer {
        PostNormBlock block;
        std::vector<Head> heads;
    };

    void attend(const Head& head, std::size_t index, ConstMatrixView projected,
                MatrixView output) const;

    Compute* compute_;
    StackConfig config_;
    std::size_t vocabulary_;
    std::size_t most_tokens_;
    float epsilon_;
    Embedding words_;
    LayerNorm norm_;
    std::vector<std::size_t> rows_;
    std::vector<Layer> layers_;
};

}  // namespace earful::gliner
