#pragma once

#include <array>
#include <cstddef>

namespace earful {

/// As "#rrggbb". The first six are from Okabe and Ito's set, which colour-blind readers can tell
/// apart. They repeat after eight.
constexpr const char* distinct_colour(std::size_t index) {
    constexpr std::array colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                 "#e69f00", "#56b4e9", "#7a5cc7", "#8c6d31"};
    return colours.at(index % colours.size());
}

}  // namespace earful
