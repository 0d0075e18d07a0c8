#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Reads text files as people really save them.
namespace earful {

/// A file or pipe that a person saved, or standard input for "-". A byte-order mark is removed, and
/// UTF-16 that has one becomes UTF-8; other bytes stay as they are. Throws Error past `limit`
/// bytes.
std::string read_text_file(const std::string& path, std::uint64_t limit);

/// The same for a file's bytes that have been read already.
std::string decoded_text(std::string bytes, const std::string& file);

/// What a program makes of UTF-8 if it takes it for Windows-1252: "José" becomes "JosÃ©".
std::string garbled(std::string text);

/// Those that are not blank, whether they end in LF, CRLF or CR.
std::vector<std::string> lines_of(std::string_view text);

}  // namespace earful
