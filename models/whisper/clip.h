#pragma once

#include <optional>
#include <vector>

#include "models/recogniser.h"
#include "models/whisper/network.h"
#include "models/whisper/vocabulary.h"

namespace earful::whisper {

/// Audio, and the cross-attention keys and values made from it on first need.
class Clip final : public ClipStream {
public:
    enum class Encoding : bool { exact, quick };

    Clip(Network& network, const Vocabulary& vocabulary, Encoding encoding)
        : network_(network), vocabulary_(vocabulary), encoding_(encoding) {}

    void append(std::span<const float> samples) override;
    std::vector<LanguageScore> detect_language(const Cancellation& cancellation) override;
    float silence_probability(const Cancellation& cancellation) override;
    ClipTensors tensors(const Cancellation& cancellation) override;

    Samples length() const { return static_cast<Samples>(audio_.size()); }
    Memory encoded(const Cancellation& cancellation);

private:
    /// What the token after the start token says, as probabilities.
    struct Opening {
        float silence;
        std::vector<float> languages;  ///< In the vocabulary's order.
    };

    const Opening& opening(const Cancellation& cancellation);

    Network& network_;
    const Vocabulary& vocabulary_;
    Encoding encoding_;
    std::vector<float> audio_;
    std::optional<KeyValueCache> source_;
    std::optional<Opening> opening_;
};

}  // namespace earful::whisper
