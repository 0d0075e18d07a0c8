#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "pipeline/text/document.h"

// People's names, and the parts by which they are known.
namespace earful {

/// Whether it is a label such as "person".
bool means_people(std::string_view label);
/// Those that could tell who it is. O'Neil is a part, and so is Neil.
std::vector<std::string> parts_of_name(std::string_view name);
/// Each run of two or more of its words, and its last word before its first: any may be written as
/// one, as in "vanderberg".
std::vector<std::string> runs_of_name(std::string_view name);
/// Each part of it that is joined to the initials of the others, as in "dmiller" and "dianem".
std::vector<std::string> handles_for(std::string_view name);
/// Its named speakers, but for the roles, rooms and groups that meeting programs also give.
std::vector<std::string> people_speaking(const Document& document);

}  // namespace earful
