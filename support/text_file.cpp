#include "support/text_file.h"

#include <array>

#include "support/error.h"
#include "support/platform/encodings.h"
#include "support/platform/file.h"
#include "support/text.h"

namespace earful {

std::string read_text_file(const std::string& path, std::uint64_t limit) {
    const File file = path == "-" ? File::standard_input() : File(path);
    std::string bytes;
    std::array<char, 65536> block{};
    for (std::optional<std::size_t> got; (got = file.read_some(block)) != 0;) {
        bytes.append(block.data(), got.value_or(0));
        if (bytes.size() > limit || file.size() > limit) {
            fail("{} is larger than the limit of {} bytes; check that it is the right file",
                 file.path().string(), limit);
        }
    }
    return decoded_text(std::move(bytes), file.path().string());
}

std::string decoded_text(std::string bytes, const std::string& file) {
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
        auto text = from_utf16(std::move(bytes));
        if (!text) fail("{} is damaged UTF-16; save it as UTF-8", file);
        return *std::move(text);
    }
    if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
    return bytes;
}

std::string garbled(std::string text) {
    return from_windows_1252(std::move(text));
}

std::vector<std::string> lines_of(std::string_view text) {
    std::vector<std::string> lines;
    while (!text.empty()) {
        const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
        if (!trim(line).empty()) lines.emplace_back(line);
        text.remove_prefix(std::min(text.size(), line.size() + 1));
    }
    return lines;
}

}  // namespace earful
