#include "pipeline/text/rich_text.h"

#include <fmt/format.h>

#include "pipeline/text/web_page.h"
#include "pipeline/text/word_text.h"
#include "pipeline/transcript/formats/captions.h"
#include "support/text.h"
#include "support/text_file.h"

namespace earful {
namespace {

std::string as_paragraphs(std::string_view markup_free, std::string (*tidied)(std::string_view)) {
    std::string text;
    for (const std::string& line : lines_of(markup_free)) {
        if (const std::string plain = tidied(line); !plain.empty())
            text += fmt::format("{}{}\n", text.empty() ? "" : "\n", plain);
    }
    return text;
}

}  // namespace

std::optional<std::string> text_of_rich(std::string_view content, const std::string& file,
                                        Deletions deletions, Observer& observer) {
    if (content.starts_with("PK\3\4"))
        return as_paragraphs(lines_of_docx(content, file, deletions, observer), normalised);
    const std::string opening = ascii_lowercase(trim(content).substr(0, 14));
    if (opening == "<!doctype html" || opening.starts_with("<html") ||
        extension_of_file(file).starts_with(".htm"))
        return as_paragraphs(lines_of_page(content, file, deletions, observer), unescaped);
    return std::nullopt;
}

}  // namespace earful
