#pragma once

#include <optional>

#include "models/speech/parakeet/boosting.h"
#include "models/speech/parakeet/step.h"

// The transducer's greedy walk through a clip's frames.
namespace earful::parakeet {

/// Takes the likeliest token and duration at each step, unless a booster finds a term that is
/// nearly as likely. A copy can go on by itself.
class Search {
public:
    Search(Stepper stepper, std::optional<Booster> booster)
        : stepper_(std::move(stepper)), booster_(std::move(booster)), place_(stepper_.start()) {}

    /// Goes on to the frame `until`, and further only to finish a term. `frames` start with those
    /// that it has had.
    void walk(ConstMatrixView frames, std::size_t until, std::optional<std::size_t> most_tokens);
    const Path& path() const { return path_; }

private:
    Stepper stepper_;
    std::optional<Booster> booster_;
    Place place_;
    Path path_;
};

}  // namespace earful::parakeet
