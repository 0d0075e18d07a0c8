#pragma once

#include <filesystem>

#include "pipeline/transcript/formats/transcript_formats.h"
#include "pipeline/transcript/transcript.h"
#include "support/platform/audience.h"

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

    /// What was found on opening it, if anything.
    const std::string& warning() const { return warning_; }

    /// Also brings its other formats beside it up to date. A file that holds anything but what was
    /// read or made from that, such as another program's changes, is kept. Returns where.
    std::vector<std::filesystem::path> save(Transcript transcript);

private:
    std::filesystem::path opened_;
    std::string expected_;
    std::string warning_;
};

/// By its name, which may be a backup's.
bool is_transcript(const std::filesystem::path& path);

/// A copy to share of the transcript that was read from `origin`. A name that has left its text is
/// not in the title or the source either, nor in a page's sound if it `listens`, which is slow.
std::string exported(Transcript transcript, const std::filesystem::path& origin,
                     const TranscriptFormat& format, Presentation presentation, bool listens);

/// Writes it in another format beside itself. A different file of that name is kept as a backup.
void export_beside(const std::filesystem::path& transcript, const TranscriptFormat& format,
                   const Cancellation& cancellation);

/// Refuses to write over any of `recordings`, and is no more readable than they are.
void write_export(const std::filesystem::path& path, std::string_view content,
                  std::span<const std::filesystem::path> recordings, Audience audience = {});

}  // namespace earful::desktop
