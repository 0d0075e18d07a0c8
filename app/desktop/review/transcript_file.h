#pragma once

#include <filesystem>

#include "pipeline/formats/transcript_formats.h"
#include "pipeline/transcript.h"

namespace earful::desktop {

/// Where a transcript under review is saved. Every call throws Error if it cannot write.
class TranscriptFile {
public:
    /// `expected` is the fingerprint of what the file held when the edits began.
    TranscriptFile(std::filesystem::path opened, std::string expected);
    /// Reads it. A live session's events are saved as the JSON beside them.
    static std::pair<TranscriptFile, Transcript> open(const std::filesystem::path& path);

    const std::string& expected() const { return expected_; }
    const std::filesystem::path& opened() const { return opened_; }

    /// If the file holds anything but what was read or last saved, such as another program's
    /// changes, that is kept. Returns where, or else nothing.
    std::filesystem::path save(const Transcript& transcript);

private:
    std::filesystem::path opened_;
    std::string expected_;
};

/// By its name, which may be a backup's.
bool is_transcript(const std::filesystem::path& path);

/// Writes it in another format beside itself. A different file of that name is kept as a backup.
void export_beside(const std::filesystem::path& transcript, const TranscriptFormat& format);

/// Refuses to write over any of `inputs`.
void write_export(const std::filesystem::path& path, std::string_view content,
                  std::span<const std::filesystem::path> inputs);

}  // namespace earful::desktop
