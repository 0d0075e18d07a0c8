#include "pipeline/transcript/formats/cells.h"

#include "support/text.h"

namespace earful {
namespace {

bool starts_like_formula(std::string_view text) {
    return text.find_first_of("=+-@\t\r") == 0;
}

std::string in_quotes(std::string_view text) {
    std::string result = "\"";
    for (const char c : text) result.append(c == '"' ? 2 : 1, c);
    return result + '"';
}

}  // namespace

std::string tsv_cell(std::string_view text) {
    std::string plain(trim(single_line(text)));
    if (starts_like_formula(plain)) return "'" + plain;
    return plain.starts_with('"') ? in_quotes(plain) : plain;
}

std::string csv_path(std::string_view path) {
    std::string plain =
        (path != "-" && starts_like_formula(path) ? "./" : "") + without_commands(path);
    return plain.find_first_of("\",;\r\n") == std::string::npos ? plain : in_quotes(plain);
}

std::string language_attribute(const std::string& language) {
    const bool is_code =
        language.size() <= 3 &&
        language.find_first_not_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos;
    return is_code ? language : "";
}

std::string escape_markup(std::string_view text) {
    std::string safe;
    for (const char c : text) {
        switch (c) {
            case '&':
                safe += "&amp;";
                break;
            case '<':
                safe += "&lt;";
                break;
            case '>':
                safe += "&gt;";
                break;
            default:
                safe += c;
        }
    }
    return safe;
}

}  // namespace earful
