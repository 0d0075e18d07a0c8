#pragma once

#include <optional>
#include <vector>

#include "models/decoding/opening.h"
#include "models/decoding/search_batch.h"
#include "models/speech/whisper/network.h"
#include "models/speech/whisper/vocabulary.h"

namespace earful::whisper {

/// Audio, and the cross-attention keys and values made from it on first need.
class Clip final : public SearchedClip {
public:
    enum class Encoding : bool { exact, quick };

    Clip(Network& network, const Vocabulary& vocabulary, Encoding encoding)
        : SearchedClip(network.config().window()),
          network_(network),
          vocabulary_(vocabulary),
          encoding_(encoding) {}

    std::vector<LanguageScore> detect_language(const Cancellation& cancellation) override;
    std::optional<float> silence_probability(const Cancellation& cancellation) override;
    ClipTensors tensors(const Cancellation& cancellation) override;

    SearchStart start_search(const DecodeRequest& request,
                             const Cancellation& cancellation) override;
    Recognition read(const GreedySearch& search, bool with_words) const override;

private:
    void on_growth() override;
    Memory encoded(const Cancellation& cancellation);
    const PromptScores& opening(const Cancellation& cancellation);

    Network& network_;
    const Vocabulary& vocabulary_;
    Encoding encoding_;

    std::optional<KeyValueCache> source_;
    std::optional<PromptScores> opening_;
};

}  // namespace earful::whisper
