#pragma once

#include <string>
#include <vector>

#include "app/cli/console.h"
#include "pipeline/jobs/job_record.h"
#include "pipeline/style/term_list.h"
#include "pipeline/transcript/formats/presentation.h"

namespace earful::cli {

/// More than this are a dictionary, of which few are expected to match and few are names.
inline constexpr std::size_t most_replacements_checked = 10;

/// An editor's "replace all" leaves no trace in its file. This adds to `edited_out` the names that
/// only the unedited results of the same talk in the job's folder still have.
void find_changes_from_results(Transcript& transcript, const JobRecord& job);

/// What a command is about to write from a transcript.
struct Writing {
    const JobRecord* job;                     ///< Null for standard output.
    const std::vector<std::string>& formats;  ///< None for a data set.
    const std::vector<Replacement>& replacements;
    bool redo = false;
};

/// The last step before that. The names in `edited_out` leave the title, and what JSON holds
/// besides the text. Any other file of the job's name that keeps one gets a warning. Throws Error
/// if a name that was replaced before would come back.
void keep_changed_names_out(Transcript& transcript, Presentation& presentation,
                            const Writing& writing, Console& console);

/// Call it once a data set's clips are written, which may have set edited ones aside.
void warn_of_backups_among_clips(const Transcript& transcript, const JobRecord& job,
                                 Console& console);

}  // namespace earful::cli
