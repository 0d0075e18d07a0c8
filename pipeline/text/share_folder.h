#pragma once

#include <array>
#include <filesystem>
#include <memory>

#include "pipeline/jobs/job_record.h"
#include "pipeline/text/marks.h"
#include "pipeline/text/talk_copies.h"

namespace earful {

/// The stem of each redaction that has left its review list there.
std::vector<std::string> reviewed_jobs_in(const std::filesystem::path& folder);

/// The nearest of `folder` and those above it that has any, since it will be shared whole. Empty if
/// there is none.
std::filesystem::path redacted_folder_around(const std::filesystem::path& folder);
/// For what is written into `folder`, and is not redacted.
void warn_of_redacted_folder(const std::filesystem::path& folder, Observer& observer);

/// The stem of an input's redaction if its own gives something away. It is the same each time.
std::string made_up_stem(const std::filesystem::path& input);

/// One input's place in a folder that is to be shared whole. Results are replaced by the rule of
/// every job, but nothing may stay behind that holds what is now redacted. Calls throw Error.
class ShareFolder {
public:
    struct Contents {
        const Document& document;
        std::filesystem::path recording;  ///< May be empty.
        std::string_view redacted_text;
        RedactionRequest secrets;
    };

    /// Chooses a name that gives nothing away, and throws if a file is in the way that it may
    /// neither delete nor leave. The settings' identity must change with what is redacted. What
    /// the arguments refer to must outlive this object.
    ShareFolder(JobSettings settings, Contents contents, bool needs_other_name, Observer& observer);
    ShareFolder(const ShareFolder&) = delete;
    ShareFolder& operator=(const ShareFolder&) = delete;

    std::filesystem::path path_of(std::string_view extension) const;
    std::unique_ptr<DraftFile> draft(std::string_view extension) const;

    /// Deletes the unedited results of a different redaction of this input. Call before `publish`.
    void start();
    /// A file that was edited since this same redaction stays, for it may be the safer one.
    void publish(DraftFile& draft) const;
    void finish() const { job_->finish(); }

private:
    std::unique_ptr<JobRecord> claim(const std::string& stem) const;
    void inspect_folder();
    void sort_out(const std::filesystem::path& path, bool is_at_top);
    bool is_original(const std::filesystem::path& path) const;
    void inspect(const JobRecord& job, const std::filesystem::path& path);
    void follow_removals(const std::filesystem::path& path, const std::string& content) const;
    void inspect_other_result(const std::filesystem::path& path, const std::string& stem);
    void inspect_other_sound(const std::filesystem::path& path, const std::string& stem);
    void inspect_stranger(const std::filesystem::path& path, const std::string& stem);
    void inspect_text(const std::filesystem::path& path, const std::string& stem) const;
    bool is_telling(const std::string& stem) const;
    std::size_t count_secrets(std::string_view text) const;

    JobSettings settings_;
    Contents contents_;
    std::vector<std::filesystem::path> originals_;  ///< The input, and any recording.
    Observer& observer_;
    std::array<TalkPrint, 2> prints_;               ///< Before and after redaction.
    std::vector<std::filesystem::path> strangers_;  ///< Files that are no results.
    std::vector<std::string> of_other_inputs_;      ///< Warnings, for when nothing is refused.
    std::unique_ptr<JobRecord> job_;
    std::unique_ptr<JobRecord> other_;  ///< Under the name that is not used this time.
    std::vector<std::pair<const JobRecord*, std::filesystem::path>> outdated_;
};

}  // namespace earful
