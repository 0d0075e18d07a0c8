#pragma once

#include <memory>
#include <span>

#include "models/layers/linear.h"
#include "models/speech/parakeet/transducer.h"

namespace earful::parakeet {

/// The transducer writes a token up to 0.3 s from its sound, in steps of 80 ms. The encoder's early
/// states still know where each sound is. This small network of our own reads them, and says for
/// each 10 ms whether a word starts or ends there. Immutable.
class WordEdges {
public:
    /// It reads the output of so many blocks.
    static constexpr std::size_t blocks = 9;
    static constexpr std::size_t summary_width = 48;

    /// Null unless the checkpoint is the one that it was trained on.
    static std::unique_ptr<WordEdges> for_checkpoint(const Checkpoint& checkpoint,
                                                     const Config& config, Compute& compute);

    /// All that it needs of those states: [frames, summary_width].
    std::vector<float> summarise(ConstMatrixView states) const { return narrow_.applied(states); }
    /// Gives the words of a clip of that length their corrections, from its whole summary.
    void correct(std::span<Word> words, std::span<const float> summary, Samples length) const;

private:
    WordEdges(Linear narrow, Linear mix, Linear output)
        : narrow_(std::move(narrow)), mix_(std::move(mix)), output_(std::move(output)) {}

    Linear narrow_;
    Linear mix_;
    Linear output_;
};

}  // namespace earful::parakeet
