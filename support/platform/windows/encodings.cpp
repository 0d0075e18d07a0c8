#include "support/platform/encodings.h"

#include <windows.h>

namespace earful {
namespace {

std::optional<std::string> narrowed(const std::wstring& wide) {
    std::string text(3 * wide.size(), '\0');
    const int size = ::WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide.data(),
                                           static_cast<int>(wide.size()), text.data(),
                                           static_cast<int>(text.size()), nullptr, nullptr);
    if (size == 0 && !wide.empty()) return std::nullopt;
    text.resize(static_cast<std::size_t>(size));
    return text;
}

}  // namespace

std::optional<std::string> from_utf16(std::string bytes) {
    if (bytes.size() % 2 != 0) return std::nullopt;
    const std::size_t high = bytes.starts_with('\xFE') ? 0 : 1;
    const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(bytes[at]); };
    std::wstring wide;
    for (std::size_t at = 2; at < bytes.size(); at += 2)
        wide += static_cast<wchar_t>(byte(at + high) << 8U | byte(at + 1 - high));
    return narrowed(wide);
}

std::string from_windows_1252(std::string bytes) {
    constexpr unsigned code_page = 1252;
    std::wstring wide(bytes.size(), L'\0');
    const auto size = static_cast<int>(bytes.size());
    ::MultiByteToWideChar(code_page, 0, bytes.data(), size, wide.data(), size);
    return narrowed(wide).value_or("");
}

}  // namespace earful
