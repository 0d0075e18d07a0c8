#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/jobs/job_record.h"

namespace earful {

/// The transcripts that a job's folder has under the job's name, whichever command wrote them. They
/// are read once, when they are first asked for.
class EarlierResults {
public:
    struct Result {
        std::filesystem::path path;
        std::string_view format;
        std::string said;  ///< Its words and then its speakers, in valid UTF-8.
    };

    explicit EarlierResults(const JobRecord& job) : job_(job) {}

    const JobRecord& job() const { return job_; }
    const std::vector<Result>& all();

private:
    const JobRecord& job_;
    std::optional<std::vector<Result>> results_;
};

}  // namespace earful
