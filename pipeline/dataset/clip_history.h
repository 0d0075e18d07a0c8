#pragma once

#include <filesystem>
#include <functional>
#include <set>
#include <span>
#include <vector>

#include "pipeline/dataset/examples.h"
#include "pipeline/jobs/job_record.h"

namespace earful {

/// The times of one recording's clips, so that speech whose clip the user deleted stays out however
/// the recording is cut later. Clips are numbered from 1. Calls throw Error.
class ClipHistory {
public:
    /// Starts empty. `length` tells the recording from another that takes its name.
    ClipHistory(std::filesystem::path file, Samples length)
        : file_(std::move(file)), length_(length) {}

    /// Reads what was saved. Any of those clips that is not there has been deleted.
    void load(const std::function<bool(std::size_t number)>& is_there);
    /// The numbers of the examples that hold deleted speech.
    std::set<std::size_t> dropped_among(std::span<const Example> examples) const;
    /// Call once the others have been written.
    void save(std::span<const Example> examples) const;

private:
    std::filesystem::path file_;
    Samples length_;
    std::vector<Interval> deleted_;  ///< In order, and apart.
};

/// Notes that the job's clips are of this track. Throws Error if another job has clips of it in
/// its folder, since those would keep what a second transcript has taken out.
void claim_recording(const JobRecord& job, const std::filesystem::path& recording,
                     const std::string& track);

}  // namespace earful
