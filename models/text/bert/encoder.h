#pragma once

#include "models/hub/model_files.h"
#include "models/layers/embedding.h"
#include "models/layers/post_norm_block.h"
#include "models/tokenizers/word_piece.h"

// BERT and DistilBERT, which differ in their names and in BERT's segment embedding:
// tokens + positions → norm → post-norm blocks.
namespace earful::bert {

/// A model's files, downloaded if need be. Throws Error.
struct Source {
    Source(ModelFiles& files, Settings settings);

    Settings config;
    bool is_distilled;
    WordPiece tokenizer;
    Checkpoint checkpoint;
};

/// Immutable.
class Encoder {
public:
    Encoder(const Source& source, Compute& compute);

    std::size_t width() const { return config_.width; }
    std::size_t most_tokens() const { return most_tokens_; }
    /// `head` of each token's last state, [tokens, outputs]. Tokens from `second_part` on are of
    /// the second segment.
    std::vector<float> run(std::span<const Token> tokens, std::size_t second_part,
                           const Linear& head) const;

private:
    Compute* compute_;
    StackConfig config_;
    std::string name_;
    std::size_t most_tokens_;
    float epsilon_;
    Embedding words_;
    std::vector<float> positions_;
    std::vector<float> segments_;  ///< [2, width]
    LayerNorm norm_;
    std::vector<PostNormBlock> blocks_;
};

}  // namespace earful::bert
