#pragma once

#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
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
    /// What to add to the start and the end of `time` for where the word is really said, if the
    /// model knows. Routing and review are made for a decoder's own times, so it is added last.
    std::optional<Interval> correction{};

    Interval exact_time() const {
        const Interval shift = correction.value_or(Interval());
        return {time.start + shift.start, time.end + shift.end};
    }
    /// Keeps the exact time as it is.
    void move_to(Interval other) {
        if (const Interval exact = exact_time(); correction)
            correction = {exact.start - other.start, exact.end - other.end};
        time = other;
    }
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
