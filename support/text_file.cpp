#include "support/text_file.h"

#include <iconv.h>

#include <array>

#include "support/error.h"
#include "support/platform/file.h"
#include "support/text.h"

namespace earful {
namespace {

/// Leaves in `bytes` what could not be converted.
std::string take_as_utf8(std::string& bytes, const char* encoding, const char* target) {
    std::string text(3 * bytes.size(), '\0');
    char* from = bytes.data();
    char* to = text.data();
    std::size_t unread = bytes.size();
    std::size_t room = text.size();
    iconv_t converter = ::iconv_open(target, encoding);
    ::iconv(converter, &from, &unread, &to, &room);
    ::iconv_close(converter);
    bytes.erase(0, bytes.size() - unread);
    text.resize(text.size() - room);
    return text;
}

std::string from_utf16(std::string bytes, const std::string& file) {
    std::string text = take_as_utf8(bytes, "UTF-16", "UTF-8");
    if (!bytes.empty()) fail("{} is damaged UTF-16; save it as UTF-8", file);
    return text;
}

}  // namespace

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
    return decoded_text(std::move(bytes), file.path());
}

std::string decoded_text(std::string bytes, const std::string& file) {
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
        return from_utf16(std::move(bytes), file);
    if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
    return bytes;
}

std::string garbled(std::string text) {
    return take_as_utf8(text, "WINDOWS-1252", "UTF-8//IGNORE");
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
