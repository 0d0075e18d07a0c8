#pragma once

#include <filesystem>
#include <set>
#include <span>
#include <vector>

#include "audio/sound_writer.h"
#include "pipeline/dataset/examples.h"
#include "pipeline/jobs/job_record.h"

namespace earful {

/// The times of one recording's clips, so that speech whose clip the user deleted stays out however
/// the recording is cut later, and from whichever input. Clips are numbered from 1. Calls throw
/// Error.
class ClipHistory {
public:
    /// Starts empty, and notes that the job's clips, which come from `input`, are of this track. It
    /// throws if another job has clips of it in the folder, since those would keep what a second
    /// transcript has taken out. `length` tells the recording from another that takes its name.
    ClipHistory(const JobRecord& job, const std::filesystem::path& input,
                const std::filesystem::path& recording, const std::string& track, Samples length,
                Container container);

    /// Reads what was saved. Any of the job's own clips that is not there has been deleted. So has
    /// an edited one, unless it is also one of the new `examples`.
    void load(std::span<const Example> examples);
    /// The numbers of those that are, whose files must stay as they are.
    const std::set<std::size_t>& edited() const { return edited_; }
    /// The numbers of the examples that hold deleted speech.
    std::set<std::size_t> dropped_among(std::span<const Example> examples) const;
    /// Call once the others have been written.
    void save(std::span<const Example> examples) const;

private:
    const JobRecord& job_;
    Samples length_;
    Container container_;
    std::string earlier_job_;        ///< If it was cut from another input before.
    std::vector<Interval> deleted_;  ///< In order, and apart.
    std::set<std::size_t> edited_;
};

/// Stores that the job's missing clips have been deleted, while the others are still in place.
void note_deleted_clips(const JobRecord& job);

}  // namespace earful
