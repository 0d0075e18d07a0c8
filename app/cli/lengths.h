#pragma once

#include <string>

#include "support/clock.h"

// Lengths of time as people type them, such as "0.25" and "250ms".
namespace earful::cli {

struct LengthRule {
    double most = 0;                  ///< In seconds.
    bool is_in_milliseconds = false;  ///< If it has no unit.
    bool may_be_none = false;         ///< "none" then gives zero, and zero itself is refused.
};

/// Reads "0.25", "0.25s" or "250ms". Throws UsageError, naming `flag`.
Samples parse_length(const std::string& flag, const std::string& text, const LengthRule& rule);

/// Reads a place in a recording: "90", "1:30" or "1:02:03.5". Throws UsageError, naming `flag`.
Samples parse_position(const std::string& flag, const std::string& text);

}  // namespace earful::cli
