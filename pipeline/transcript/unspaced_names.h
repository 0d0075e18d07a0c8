#pragma once

#include <functional>
#include <string>
#include <vector>

#include "support/text_span.h"

// Chinese, Japanese and Thai have no capitals or spaces to show where a name lies, so any few
// letters that an edit takes away may be one. All texts are valid UTF-8.
namespace earful {

/// The longest stretches of such letters.
std::vector<TextSpan> unspaced_runs(std::string_view text);

/// Visits every stretch of them that has a name's length.
void for_each_unspaced_name(std::string_view text, const std::function<void(TextSpan)>& visit);

/// Each name is listed once.
struct UnspacedChanges {
    std::vector<std::string> gone;   ///< Nowhere in the later text.
    std::vector<std::string> rarer;  ///< Taken from within a clause, whether or not others stay.
};

/// `before` may also be a list of names between spaces.
UnspacedChanges unspaced_changes(std::string_view before, std::string_view after);

}  // namespace earful
