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

/// Takes the likeliest token and duration at each step. A copy can go on by itself.
class Search {
public:
    /// No token of `suppressed` is taken. The references must outlive it.
    Search(const Transducer& transducer, const Config& config, const Kernels& kernels,
           std::vector<Token> suppressed = {});

    /// Goes on to the end of `frames`, which start with those that it has had.
    void walk(ConstMatrixView frames, std::optional<std::size_t> most_tokens);
    const Path& path() const { return path_; }

private:
    const Transducer* transducer_;
    const Config* config_;
    const Kernels* kernels_;
    std::vector<Token> suppressed_;
    Transducer::State state_;
    Path path_;
    std::size_t frame_ = 0;
    std::size_t at_this_frame_ = 0;  ///< Tokens.
};

}  // namespace earful::parakeet
