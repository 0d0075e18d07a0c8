#pragma once

#include <string>
#include <string_view>

// Text for a table. A spreadsheet runs a cell that starts like a formula, so none does.
namespace earful {

std::string tsv_cell(std::string_view text);

/// It still names the same file, unless its name is not valid UTF-8.
std::string csv_path(std::string_view path);

/// A language's code, safe within quotes, or nothing if it is none.
std::string language_attribute(const std::string& language);
/// Text for an element of XML or WebVTT.
std::string escape_markup(std::string_view text);

}  // namespace earful
