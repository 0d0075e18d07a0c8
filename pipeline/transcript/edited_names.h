#pragma once

#include <string>
#include <string_view>
#include <vector>

// The names that an edit took from a text. Besides those with capitals, a word counts that gave way
// to a name, since a recogniser may write one without. Both versions are valid UTF-8.
namespace earful {

/// Those that are nowhere in `after`, with `names_taken_out` among them.
std::vector<std::string> names_edited_out(std::string_view before, std::string_view after);

/// Those that `after` has less often, if their capitals are not only those of a sentence's start or
/// they gave way to a name. A change of case or accents alone does not count.
std::vector<std::string> names_made_rarer(std::string_view before, std::string_view after);

}  // namespace earful
