#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "pipeline/jobs/job_record.h"
#include "pipeline/style/term_list.h"
#include "pipeline/text/earlier_results.h"
#include "pipeline/transcript/formats/presentation.h"
#include "support/observer.h"

namespace earful {

/// A replacement takes only whole words and phrases.
void warn_of_parts_left(const Transcript& transcript, const std::vector<Replacement>& replacements,
                        Observer& observer);

/// For a file that is named in full, and written from one at `origin`. It warns of a changed name
/// in its own name or in the other results of its stem, of a folder that holds a redaction,
/// and of a replaced name that comes back.
void warn_of_files_around(const std::filesystem::path& path, const std::filesystem::path& origin,
                          const Transcript& transcript, Observer& observer);

/// The names that were changed by hand in any of a command's transcripts, which another of them may
/// still have. It reads them all once more, if there are several.
class NamesChangedAmong {
public:
    explicit NamesChangedAmong(std::span<const Input> inputs);

    void warn_of_any_in(const Transcript& transcript, const std::string& path,
                        Observer& observer) const;

private:
    std::map<std::string, std::string> origins_;  ///< By name, the input that it left.
    std::vector<std::string> names_;
};

/// Keeps the names in a transcript's `edited_out` out of all that a command writes from it. Call
/// the steps in this order; only `keep_out` is needed by every command.
class ChangedNames {
public:
    /// `job` is null for standard output, and a data set has no `formats`. All must outlive this.
    ChangedNames(const JobRecord* job, std::span<const std::string> formats,
                 const std::vector<Replacement>& replacements, Observer& observer);

    /// Throws Error if a name that was replaced before would come back.
    void refuse_return(const Transcript& transcript);

    /// For a command that starts from the recording, and so knows nothing of later edits. It warns
    /// of another command's results, or edited ones, that lack a name of this transcript.
    void warn_of_return(const Transcript& transcript);

    /// For a command whose inputs may be two versions of one talk, such as a transcript and its
    /// redaction. It warns if the results of the other have other names.
    void warn_of_other_versions(const Transcript& transcript);

    /// An editor's "replace all" leaves no trace in its file. This adds the names that only the
    /// unedited results of the same talk still have.
    void find_in_results(Transcript& transcript);

    /// The names leave the title, and what JSON holds besides the text. Any other file of the job's
    /// name that keeps one gets a warning.
    void keep_out(Transcript& transcript, Presentation& presentation);
    /// Only the warnings and the records of that, for an original, which must keep its source.
    void follow(Transcript& transcript, const std::string& title);

    /// For when a data set's clips are written, which leaves any that were edited, renamed or
    /// moved.
    void warn_of_strangers_among_clips(const Transcript& transcript) const;

private:
    void follow_in_results(EarlierResults& earlier, const Transcript& transcript) const;
    bool writes(std::string_view format) const;

    const JobRecord* job_;
    std::optional<EarlierResults> earlier_;  ///< If there is a job.
    std::vector<EarlierResults> namesakes_;
    std::span<const std::string> formats_;
    const std::vector<Replacement>& replacements_;
    Observer& observer_;
};

}  // namespace earful
