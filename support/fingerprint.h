#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// Short texts that change when their subject does. They notice accidents, and prove nothing.
namespace earful {

/// 16 hexadecimal digits, the same on every machine.
std::string fingerprint_of(std::string_view bytes);

/// From all of the file's bytes.
std::string fingerprint_of_contents(const std::filesystem::path& path);

/// From the file's size, its time and samples of its bytes, so it is quick at any size.
std::string fingerprint_of_file(const std::filesystem::path& path);

}  // namespace earful
