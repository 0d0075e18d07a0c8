#include "support/platform/encodings.h"

#include <iconv.h>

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

}  // namespace

std::optional<std::string> from_utf16(std::string bytes) {
    std::string text = take_as_utf8(bytes, "UTF-16", "UTF-8");
    if (!bytes.empty()) return std::nullopt;
    return text;
}

std::string from_windows_1252(std::string bytes) {
    return take_as_utf8(bytes, "WINDOWS-1252", "UTF-8//IGNORE");
}

}  // namespace earful
