#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "models/decoding/term_tree.h"
#include "models/speech/parakeet/step.h"

namespace earful::parakeet {

/// Steers a greedy walk towards terms. Wherever a token that is nearly the likeliest would start or
/// continue one, it tries that way to the term's end, and takes it only if the whole is nearly as
/// likely as what the model would have chosen. So half of a term is never written.
class Booster {
public:
    /// A term that the walk is part of the way through.
    struct Lead {
        TermTree::Node node;
        std::size_t first_token = 0;
    };

    /// `pieces` has each token's text, folded, and must outlive this object.
    Booster(std::shared_ptr<const TermTree> terms, std::span<const std::string> pieces)
        : terms_(std::move(terms)), pieces_(pieces) {}

    /// Moves on from an outlook whose best token is not the blank: by that token, or by a term.
    void step(const Stepper& stepper, ConstMatrixView frames, const Outlook& outlook, Place& place,
              Path& path);

private:
    /// Brings the leads up to date with the path's tokens from `first` on.
    void follow(const Path& path, std::size_t first);

    std::shared_ptr<const TermTree> terms_;
    std::span<const std::string> pieces_;
    std::vector<Lead> leads_;
};

}  // namespace earful::parakeet
