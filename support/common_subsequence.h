#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

// Matches the words of two versions of a text.
namespace earful {

/// Equal items, by their places in two sequences.
struct Match {
    std::size_t before = 0;
    std::size_t after = 0;
};

/// Pairs the items that an edit has kept, in order. Short sequences get the cheapest edit,
/// where replacing an item costs little more than adding one, and "\n" stands for a line's end.
/// Long ones are first divided at items that occur once in each, so time stays near linear.
std::vector<Match> common_subsequence(std::span<const std::string> before,
                                      std::span<const std::string> after);

}  // namespace earful
