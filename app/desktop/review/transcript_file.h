#pragma once

#include <filesystem>

#include "pipeline/formats/transcript_formats.h"
#include "pipeline/transcript.h"

namespace earful::desktop {

/// Where a transcript under review is saved. Every call throws Error if it cannot write.
class TranscriptFile {
public:
    /// A live session's events are saved as the JSON beside them.
    TranscriptFile(std::filesystem::path opened, const Transcript& transcript);

    const std::filesystem::path& opened() const { return opened_; }

    /// If the file holds anything but what was read or last saved, such as another program's
    /// changes, that is kept. Returns where, or else nothing.
    std::filesystem::path save(const Transcript& transcript);

private:
    std::filesystem::path opened_;
    std::string expected_;  ///< A fingerprint.
};

/// Refuses to write over any of `inputs`.
void write_export(const std::filesystem::path& path, std::string_view content,
                  std::span<const std::filesystem::path> inputs);

}  // namespace earful::desktop
