#pragma once

#include <string>
#include <vector>

// What a user knows of a recording's names and terms.
namespace earful {

struct Replacement {
    std::string from;
    std::string to;  ///< Empty to leave the words out.
};

struct TermList {
    std::vector<std::string> terms;  ///< Once each, in the order given.
    std::vector<Replacement> replacements;
};

/// Each list has entries between commas, semicolons, tabs or line ends, but for those within double
/// quotes. An entry with an arrow ("→", "->" or "=>") is a replacement. Throws UsageError for a
/// list that is not UTF-8, and for a replacement that is unclear.
TermList parse_term_lists(const std::vector<std::string>& lists);

/// As an entry of such a list.
std::string entry_of(const Replacement& replacement);

/// Whether the text has one of those arrows.
bool has_arrow(std::string_view text);

}  // namespace earful
