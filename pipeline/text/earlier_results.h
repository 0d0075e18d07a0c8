#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/jobs/job_record.h"
#include "pipeline/text/talk_copies.h"

namespace earful {

/// The name of the job that would write a transcript's file.
std::string job_name_of(const std::filesystem::path& transcript);

/// What the records of its folder, or of one above that, say of a file.
struct ResultOrigin {
    bool is_known = false;            ///< Some command wrote results of its name there.
    std::string_view command;         ///< The one whose unedited result it is, if any.
    std::string job{};                ///< That result's name, with any subfolders.
    std::filesystem::path records{};  ///< Those that know it.
};

ResultOrigin origin_of(const std::filesystem::path& path);

/// The same for many files of one folder. It looks for the records once.
class ResultOrigins {
public:
    explicit ResultOrigins(const std::filesystem::path& folder);

    ResultOrigin of(const std::filesystem::path& path) const;
    /// Only its `is_known`, for which the file is not read.
    bool know(const std::filesystem::path& path) const;

private:
    struct Records {
        const char* command;
        std::filesystem::path path;
        std::filesystem::path subfolder;  ///< Leads from the command's output folder to this one.
    };
    std::vector<Records> records_;  ///< The nearest first.
};

/// The transcripts and the data set's manifest that an output folder has under a job's name,
/// whichever command wrote them. They are read once, when they are first asked for.
class EarlierResults {
public:
    struct Result {
        std::filesystem::path path;
        std::string_view format;  ///< Or `manifest_extension`.
        std::string said;         ///< Its words and then its speakers, in valid UTF-8.
    };

    EarlierResults(std::filesystem::path folder, std::filesystem::path name)
        : folder_(std::move(folder)), name_(std::move(name)) {}

    const std::filesystem::path& folder() const { return folder_; }
    const std::filesystem::path& name() const { return name_; }
    const std::vector<Result>& all();
    bool has_one_of(const TalkPrint& talk);

private:
    std::filesystem::path folder_;
    std::filesystem::path name_;
    std::optional<std::vector<Result>> results_;
};

/// The texts in a folder that no record knows, as after a renaming. It looks at 500 files at most.
std::vector<EarlierResults> unrecorded_results_in(const std::filesystem::path& folder);

/// Results in `folder` that may be of the job's talk under another name: those of an input that had
/// its name first, those that another list of inputs gave, and those of the same live session.
std::vector<EarlierResults> namesakes_of(const JobRecord& job, const std::filesystem::path& folder);

}  // namespace earful
