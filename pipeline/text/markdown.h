#pragma once

#include <string>
#include <string_view>

#include "support/observer.h"

namespace earful {

/// Without the marks of headings, emphasis, links and escapes, and without footnotes, comments and
/// links' addresses. Lines keep their breaks, which may end a speaker's turn.
std::string without_markdown(std::string_view text, const std::string& file, Observer& observer);

}  // namespace earful
