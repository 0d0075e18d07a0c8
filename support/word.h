#pragma once

#include <cmath>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "support/clock.h"

// A word with its time: what models write, and what transcripts hold.
namespace earful {

/// An index into a model's vocabulary.
using Token = std::uint32_t;

/// Who wrote a word, where that can change within a clip.
struct Authorship {
    std::string model;
    std::string language;

    bool operator==(const Authorship&) const = default;
};

struct Word {
    std::string text;  ///< With the space before it, if there is one.
    Interval time;
    float probability = 0;  ///< The mean over its tokens; those of a prefix count as 1.
    std::vector<Token> tokens;
    std::shared_ptr<const Authorship> author{};  ///< Null if the request settled it.
};

inline std::string text_of(std::span<const Word> words) {
    std::string text;
    for (const Word& word : words) text += word.text;
    return text;
}

/// The geometric mean of their probabilities. Zero without words.
inline float confidence_of(std::span<const Word> words) {
    float total = 0;
    for (const Word& word : words) total += std::log(word.probability);
    return words.empty() ? 0 : std::exp(total / static_cast<float>(words.size()));
}

}  // namespace earful
