#pragma once

#include <optional>
#include <string>
#include <string_view>

// The words of documents that people correct in other programs.
namespace earful {

/// A paragraph on each line, with a blank one between. Nothing unless `content` is a Word document
/// or a web page. Tracked changes count as accepted. Throws Error for a document that is damaged.
std::optional<std::string> text_of_rich(std::string_view content, const std::string& file);

/// Without the marks of headings, emphasis and escapes.
std::string without_markdown(std::string_view text);

}  // namespace earful
