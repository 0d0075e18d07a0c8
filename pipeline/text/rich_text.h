#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "pipeline/text/hidden_words.h"

// The words of documents that people correct in other programs.
namespace earful {

/// A paragraph on each line, with a blank one between. Nothing unless `content` is a Word document
/// or a web page. Throws Error for a document that is damaged.
std::optional<std::string> text_of_rich(std::string_view content, const std::string& file,
                                        Deletions deletions, Observer& observer);

}  // namespace earful
