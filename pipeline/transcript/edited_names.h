#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "pipeline/transcript/transcript.h"

// The names that an edit took from a text. Besides those with capitals, a word counts that gave way
// to a name or a mask, since a recogniser may write one without. All texts are valid UTF-8.
namespace earful {

/// Those that are nowhere in `after`, with `names_taken_out` among them.
std::vector<std::string> names_edited_out(std::string_view before, std::string_view after);

/// Those that `after` has less often, if their capitals are not only those of a sentence's start or
/// they gave way to a name. A change of case or accents alone does not count.
std::vector<std::string> names_made_rarer(std::string_view before, std::string_view after);

/// Those of `names` that `text` has, but only in lower case.
std::vector<std::string> names_in_lower_case(std::vector<std::string> names, std::string_view text);

/// Adds to the lists of names of a transcript whose text was `said`,
/// and whose speakers' names were `labels`.
void find_names_edited(std::string_view said, std::string_view labels, Transcript& transcript);

/// Adds those that `to` lacks.
void add_names(std::vector<std::string> names, std::vector<std::string>& to);

}  // namespace earful
