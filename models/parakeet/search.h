#pragma once

#include <vector>

#include "models/parakeet/transducer.h"
#include "models/recogniser.h"

namespace earful::parakeet {

/// The tokens of one walk through a clip's frames, the prefix first.
struct Path {
    std::vector<Token> tokens;
    std::vector<Interval> times;
    std::vector<float> probabilities;
    bool cut_off = false;
};

/// Takes the likeliest token and duration at each step, or else draws the token at random.
Path search(const Transducer& transducer, const Config& config, ConstMatrixView frames,
            const DecodeRequest& request, const Kernels& kernels);

}  // namespace earful::parakeet
