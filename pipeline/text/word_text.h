#pragma once

#include <string>
#include <string_view>

#include "pipeline/text/hidden_words.h"

namespace earful {

/// As `lines_of_page`, for a Word document. Throws Error if it is damaged.
std::string lines_of_docx(std::string_view content, const std::string& file, Deletions deletions,
                          Observer& observer);

}  // namespace earful
