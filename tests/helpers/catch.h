#pragma once

// Debian 12 has Catch2 2, and newer systems have 3.
#if EARFUL_CATCH2_MAJOR >= 3
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <string>

#include "support/clock.h"

namespace earful::test {

inline constexpr Samples second = sample_rate;

/// For CHECK_THROWS_WITH.
inline auto mentions(const std::string& text) {
#if EARFUL_CATCH2_MAJOR >= 3
    return Catch::Matchers::ContainsSubstring(text);
#else
    return Catch::Matchers::Contains(text);
#endif
}

}  // namespace earful::test
