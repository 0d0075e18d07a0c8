#pragma once

#include <filesystem>
#include <string>

#include "support/cancellation.h"
#include "support/platform/file.h"

// A video with another sound in place of its own.
namespace earful {

/// The extension of such a copy: the file's own if it is MP4, MOV or WebM and can hold that sound,
/// and otherwise "mkv". Empty if it has no moving picture. Throws Error.
std::string video_copy_extension(const std::filesystem::path& source, const std::string& track);

/// Copies the picture without encoding it again. Nothing else is taken, since words may be in other
/// tracks, subtitles, chapters, tags, and captions within the picture's stream. Throws Error.
void write_video_copy(const std::filesystem::path& source, const std::filesystem::path& sound,
                      const DraftFile& draft, const Cancellation& cancellation);

}  // namespace earful
