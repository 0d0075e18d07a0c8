#pragma once

#include <functional>
#include <span>

#include "models/kernels/compute.h"
#include "models/text_model.h"
#include "support/word.h"

// Long text for models that see a few hundred tokens.
namespace earful {

struct TokenisedWord {
    TextSpan span;
    std::vector<Token> tokens;  ///< At least one.
};

struct TextWindowLimits {
    std::size_t tokens = 0;
    std::size_t words = 0;
    /// One in this many of a window's words is also the next one's.
    std::size_t overlap_divisor = 5;
};

/// Runs `find` on overlapping windows, many at once. An entity comes from the window in which its
/// first word has the most context, and a relation from any that has both of its ends. A word's
/// tokens are cut to a quarter of a window.
Entities find_in_windows(std::vector<TokenisedWord> words, TextWindowLimits limits,
                         Compute& compute, const Cancellation& cancellation,
                         const std::function<Entities(std::span<const TokenisedWord>)>& find);

/// The best-scoring entities that do not overlap, in order.
std::vector<Entity> without_overlaps(std::vector<Entity> candidates);

/// Gives each task a core while there are enough to go round, and the rest all the cores in turn.
void share_cores(Compute& compute, std::size_t count, const std::function<void(std::size_t)>& task);

}  // namespace earful
