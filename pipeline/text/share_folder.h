#pragma once

#include <filesystem>
#include <memory>

#include "pipeline/jobs/job.h"
#include "pipeline/text/marks.h"

namespace earful {

/// One input's place in a folder that is to be shared whole. Results are replaced by the rule of
/// every job, but nothing may stay behind that holds what is now redacted. Calls throw Error.
class ShareFolder {
public:
    /// Chooses a name that gives nothing away, and throws if a file is in the way that it may
    /// neither delete nor leave. The settings' identity must change with what is redacted.
    /// `recording` may be empty. The references must outlive this object.
    ShareFolder(JobSettings settings, const Document& document,
                const std::filesystem::path& recording, bool needs_other_name,
                const RedactionRequest& secrets, Observer& observer);
    ShareFolder(const ShareFolder&) = delete;
    ShareFolder& operator=(const ShareFolder&) = delete;

    std::filesystem::path path_of(std::string_view extension) const;
    std::unique_ptr<DraftFile> draft(std::string_view extension) const;

    /// Deletes the unedited results of a different redaction of this input. Call before `publish`.
    void start();
    void publish(DraftFile& draft) const;
    void finish() const { job_->finish(); }

private:
    std::unique_ptr<Job> claim(const std::string& stem) const;
    void inspect(const Job& job, const std::filesystem::path& path);
    void inspect_anothers(const std::filesystem::path& path, const std::string& stem) const;
    bool holds_secret(std::string_view text) const;

    JobSettings settings_;
    const Document& document_;
    std::vector<std::filesystem::path> originals_;  ///< The input, and any recording.
    const RedactionRequest& secrets_;
    Observer& observer_;
    std::unique_ptr<Job> job_;
    std::unique_ptr<Job> other_;  ///< Under the name that is not used this time.
    std::vector<std::pair<const Job*, std::filesystem::path>> outdated_;
};

}  // namespace earful
