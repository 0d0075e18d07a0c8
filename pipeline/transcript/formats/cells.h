#pragma once

#include <string>
#include <string_view>

// Text for a table. A spreadsheet runs a cell that starts like a formula, so none does.
namespace earful {

std::string tsv_cell(std::string_view text);

/// It still names the same file, unless its name is not valid UTF-8.
std::string csv_path(std::string_view path);

/// Text for an element of XML or WebVTT.
std::string escape_markup(std::string_view text);

}  // namespace earful
