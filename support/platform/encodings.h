#pragma once

#include <optional>
#include <string>

// From other encodings to UTF-8, by the system's own converter.
namespace earful {

/// `bytes` start with a byte-order mark. Nothing if they are damaged.
std::optional<std::string> from_utf16(std::string bytes);
std::string from_windows_1252(std::string bytes);

}  // namespace earful
