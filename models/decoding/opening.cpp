#include "models/decoding/opening.h"

#include <algorithm>

namespace earful {

PromptScores::PromptScores(std::span<float> logits, const std::map<std::string, Token>& codes,
                 Token no_speech, const Kernels& kernels) {
    std::vector<float> shares;
    shares.reserve(codes.size());
    for (const auto& [code, token] : codes) shares.push_back(logits[token]);
    kernels.softmax(shares.data(), shares.size());
    for (const auto& [code, token] : codes) languages.push_back({code, shares[languages.size()]});
    std::stable_sort(languages.begin(), languages.end(),
                     [](const auto& a, const auto& b) { return a.probability > b.probability; });
    kernels.softmax(logits.data(), logits.size());
    silence = logits[no_speech];
}

}  // namespace earful
