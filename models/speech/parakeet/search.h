#pragma once

#include <optional>
#include <vector>

#include "models/speech/parakeet/transducer.h"

// The transducer's greedy walk through a clip's frames.
namespace earful::parakeet {

/// The tokens of one walk through a clip's frames.
struct Path {
    std::vector<Token> tokens;
    std::vector<Interval> times;
    std::vector<float> probabilities;
    bool cut_off = false;
};

/// Takes the likeliest token and duration at each step. No token of `suppressed` is taken.
Path search(const Transducer& transducer, const Config& config, ConstMatrixView frames,
            std::optional<std::size_t> most_tokens, std::vector<Token> suppressed,
            const Kernels& kernels);

}  // namespace earful::parakeet
