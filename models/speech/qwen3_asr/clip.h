#pragma once

#include <memory>
#include <optional>

#include "models/decoding/search_batch.h"
#include "models/speech/qwen3_asr/network.h"
#include "models/speech/qwen3_asr/vocabulary.h"

namespace earful::qwen3_asr {

/// Audio, and the decoder's keys and values for the prompt that holds it. When the clip grows, its
/// finished windows keep both their embeddings and their keys and values.
class Clip final : public SearchedClip {
public:
    Clip(const Network& network, const Vocabulary& vocabulary);

    ClipTensors tensors(Context& context) override;
    SearchStart start_search(const DecodeRequest& request, Context& context) override;
    Recognition read(const GreedySearch& search, bool with_words) const override;

private:
    void on_growth() override { forget_scores(); }
    /// Leaves the whole of `prompt_` in `past_`.
    PromptScores score_prompt(Context& context) override;

    const Network& network_;
    const Vocabulary& vocabulary_;
    std::vector<Token> hints_;
    AudioEmbeddings embeddings_;
    Prompt prompt_;
    std::shared_ptr<KeyValueCache> past_;  ///< A search writes only after `prompt_`.
    std::size_t cached_ = 0;
};

}  // namespace earful::qwen3_asr
