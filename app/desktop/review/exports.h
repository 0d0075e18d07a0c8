#pragma once

#include <filesystem>
#include <set>

#include "pipeline/text/unused_corrections.h"
#include "pipeline/transcript/formats/transcript_formats.h"
#include "support/observer.h"
#include "support/platform/audience.h"

// Copies of a transcript that are meant to be shared. Every call throws Error if it cannot write.
namespace earful::desktop {

/// Writes the transcript that was read from `origin`, as it now is. A name that has left its text
/// is not in the title or the source either, nor in a page's sound if it `listens`, which is slow.
void export_copy(Transcript transcript, const std::filesystem::path& origin,
                 const std::filesystem::path& path, const TranscriptFormat& format,
                 Presentation presentation, bool listens, Observer& observer);

/// Writes it in another format beside itself. A different file of that name is kept as a backup.
void export_beside(const std::filesystem::path& transcript, const TranscriptFormat& format,
                   const std::string& hints, CorrectionsBeside& corrections, Observer& observer,
                   const Cancellation& cancellation);

/// Throws Error if `origin` is a redacted copy, `path` lies in its folder, and `corrected` lacks
/// words of its `original`. The copy's sound and review list would keep them.
void refuse_to_outdate_redaction(const std::filesystem::path& origin,
                                 const std::filesystem::path& path, const Transcript& original,
                                 const Transcript& corrected);

/// Refuses to write over any of `recordings`, and is no more readable than they are.
void write_export(const std::filesystem::path& path, std::string_view content,
                  std::span<const std::filesystem::path> recordings, Audience audience = {});

/// Of a name that `hints` replace, in a transcript that was made before they were typed.
void warn_of_later_replacements(const Transcript& transcript, const std::string& hints,
                                Observer& observer);

struct StaleCopies {
    std::vector<std::filesystem::path> paths;
    std::set<std::string> names;
};

/// The texts of the same talk that have a changed name where it no longer does, among `exports` and
/// the files in the folder of `saved`.
StaleCopies copies_with_changed_names(const Transcript& transcript,
                                      const std::filesystem::path& saved,
                                      std::vector<std::filesystem::path> exports,
                                      const Cancellation& cancellation);

}  // namespace earful::desktop
