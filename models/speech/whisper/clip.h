#pragma once

#include <optional>
#include <vector>

#include "models/decoding/search_batch.h"
#include "models/speech/whisper/network.h"
#include "models/speech/whisper/vocabulary.h"

namespace earful::whisper {

/// Audio, and the cross-attention keys and values made from it on first need.
class Clip final : public SearchedClip {
public:
    enum class Encoding : bool { exact, quick };

    Clip(const Network& network, const Vocabulary& vocabulary, Encoding encoding)
        : SearchedClip(network.config().window(), network.decoder(), network.compute()),
          network_(network),
          vocabulary_(vocabulary),
          encoding_(encoding) {}

    std::vector<LanguageScore> detect_language(Context& context) override;
    ClipTensors tensors(Context& context) override;

    SearchStart start_search(const DecodeRequest& request, Context& context) override;
    Recognition read(const GreedySearch& search, bool with_words) const override;

private:
    void on_growth() override;
    Memory encoded(Context& context);
    PromptScores score_prompt(Context& context) override;

    const Network& network_;
    const Vocabulary& vocabulary_;
    Encoding encoding_;

    std::optional<KeyValueCache> source_;
};

}  // namespace earful::whisper
