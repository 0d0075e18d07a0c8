#pragma once

#include <filesystem>
#include <memory>

#include "pipeline/transcript/formats/transcript_formats.h"
#include "pipeline/transcript/transcript.h"
#include "support/observer.h"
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

    /// Whether another program has written it since it was read or saved.
    bool has_changed() const;

    /// What was found on opening it.
    const std::vector<std::string>& warnings() const { return warnings_; }
    /// Of any that are not in the `corrected` text: in its own file, or in others beside it.
    void warn_of_other_corrections(const Transcript& corrected, Observer& observer) const;

    /// Call it before `save`, which would bring those back.
    void warn_of_names_it_lost(const Transcript& corrected, Observer& observer) const;

    /// Also brings its other formats beside it up to date. A file that holds anything but what was
    /// read or made from that, such as another program's changes, is kept. Returns where.
    std::vector<std::filesystem::path> save(Transcript transcript, Observer& observer);

private:
    std::filesystem::path opened_;
    std::string expected_;
    std::vector<std::string> warnings_;
    std::string seen_;  ///< The fingerprint of its bytes, as last read or saved.
    std::shared_ptr<const Transcript> stored_;  ///< As last read or saved, if it was.
};

/// For a live session's events, the JSON that has them with any corrections, unless that is older.
std::filesystem::path latest_form_of(const std::filesystem::path& transcript);

/// By its name, which may be a backup's.
bool is_transcript(const std::filesystem::path& path);

/// Writes another format of `transcript` beside it. A file there that was made neither from that
/// nor from its `earlier` state is kept. Returns where.
std::optional<std::filesystem::path> write_beside(const std::filesystem::path& transcript,
                                                  const TranscriptFormat& format,
                                                  std::string_view content,
                                                  const Audience& audience,
                                                  const Transcript* earlier = nullptr);

}  // namespace earful::desktop
