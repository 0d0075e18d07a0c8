#pragma once

#include <QString>
#include <filesystem>

// Dictated text on the disk. The files are plain text for people, which Earful never reads.
namespace earful::desktop {

std::filesystem::path dictation_history_file();
/// For text that could not be typed.
std::filesystem::path untyped_text_file();

/// Adds a line with the time. Only the user can read the file. Throws Error.
void keep_text(const std::filesystem::path& file, const QString& text);

}  // namespace earful::desktop
