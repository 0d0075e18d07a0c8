#pragma once

#include <string>
#include <string_view>

#include "pipeline/text/hidden_words.h"

namespace earful {

/// A line for each paragraph, with its character references as they are. Words that a style may
/// hide, if that cannot be settled, stay and get a warning.
std::string lines_of_page(std::string_view content, const std::string& file, Deletions deletions,
                          Observer& observer);

/// For Markdown, which may hold elements among its words. Notes such as `<inaudible>` stay.
std::string without_html(std::string_view text, const std::string& file, Observer& observer);

}  // namespace earful
