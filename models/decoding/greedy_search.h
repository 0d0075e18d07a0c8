#pragma once

#include <memory>
#include <random>
#include <span>
#include <vector>

#include "models/decoding/candidates.h"
#include "models/layers/text_decoder.h"
#include "models/speech_model.h"

namespace earful {

/// What a clip gives its search.
struct SearchStart {
    const TokenRules* rules = nullptr;
    std::vector<Token> prompt;
    std::shared_ptr<KeyValueCache> past;
    std::size_t cached = 0;     ///< How much of the prompt, short of its last token, `past` holds.
    std::size_t positions = 0;  ///< The most tokens that the decoder takes.
    std::size_t vocabulary_size = 0;
    Memory source{};
    std::span<const AlignmentHead> alignment_heads{};  ///< Whose queries to keep, for timing words.
};

/// One clip's tokens as they grow, a decoder pass at a time: the likeliest, or else drawn at
/// random.
class GreedySearch {
public:
    GreedySearch(const DecodeRequest& request, SearchStart start);

    /// Takes `tokens` for what follows the prefix, so that one pass scores and times them. They end
    /// with the end token, unless they were cut off. Call before the first `next_input`.
    void dictate(std::span<const Token> tokens);

    /// Valid until `advance`.
    DecoderInput next_input();
    /// Takes the logits for `next_input`: keeps as much of the draft as the model agrees with, and
    /// then the model's own next token.
    void advance(MatrixView logits, const Kernels& kernels);

    bool finished() const { return ended_ || accepted_ >= limit_; }
    /// Whether the model chose to stop, as opposed to running out of positions.
    bool ended() const { return ended_; }
    /// Without the prompt and the end token.
    std::span<const Token> generated() const {
        return std::span(tokens_).first(accepted_).subspan(prompt_size_);
    }
    /// How many of the generated tokens were the prefix.
    std::size_t forced() const { return forced_; }

    /// The last position that the search may fill, plus one.
    std::size_t limit() const { return limit_; }
    /// With the prompt.
    std::span<const Token> accepted() const { return std::span(tokens_).first(accepted_); }
    const TokenRules& rules() const { return *rules_; }
    const KeyValueCache& past() const { return *past_; }
    /// How many of the accepted tokens are in `past`.
    std::size_t cached() const { return cached_; }

    /// As `Recognition::confidence`.
    float confidence() const;
    /// Of each generated token; 1 for those that are forced or are not text.
    std::span<const float> probabilities() const { return probabilities_; }
    /// [generated + 1, heads * head_size]: the alignment heads' queries that chose each token, and
    /// then the end. A search that was cut off lacks the last row.
    ConstMatrixView queries() const {
        return queries_.slice_rows(prompt_size_ - 1, generated().size() + (ended_ ? 1 : 0));
    }
    Memory source() const { return source_; }

private:
    static constexpr float temperature_step = 0.3F;

    Token choose(const Candidates& candidates);

    const TokenRules* rules_;
    std::shared_ptr<KeyValueCache> past_;
    Memory source_;
    std::vector<Token> tokens_;  ///< Prompt, accepted tokens, then any unverified draft.
    std::size_t prompt_size_;
    std::size_t forced_;
    std::size_t limit_;
    std::size_t accepted_ = 0;
    std::size_t cached_;
    bool ended_ = false;
    std::vector<Token> dictated_;
    float temperature_;
    std::mt19937_64 random_;
    std::vector<float> probabilities_;
    std::span<const AlignmentHead> alignment_heads_;
    MatrixScratch query_storage_;
    MatrixView queries_;
};

}  // namespace earful
