#pragma once

#include <compare>
#include <cstddef>
#include <string_view>

// A range of bytes in a text.
namespace earful {

/// The bytes [from, to) of some text.
struct TextSpan {
    std::size_t from = 0;
    std::size_t to = 0;

    std::string_view in(std::string_view text) const { return text.substr(from, to - from); }
    bool overlaps(TextSpan other) const { return from < other.to && other.from < to; }
    auto operator<=>(const TextSpan&) const = default;
};

}  // namespace earful
