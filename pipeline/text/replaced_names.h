#pragma once

#include <span>
#include <vector>

#include "pipeline/jobs/job_record.h"
#include "pipeline/style/term_list.h"
#include "pipeline/text/earlier_results.h"
#include "pipeline/transcript/transcript.h"
#include "support/observer.h"

namespace earful {

/// A replacement is an edit, which a later command that lacks it would undo. This throws Error if
/// `transcript` has a name that any command replaced in earlier results, and that one of them
/// lacks. They are the job's `own`, and any of the same talk among its `namesakes` or under a name
/// that the user gave them. No folder is remembered, so results may move. Those in the two folders
/// above get a warning.
void refuse_replaced_names(const JobRecord& job, EarlierResults& own,
                           std::span<EarlierResults> namesakes, const Transcript& transcript,
                           const std::vector<Replacement>& replacements, Observer& observer);

/// Only warnings, for a job that writes the recording's whole sound. It looks at its own results,
/// its namesakes and those two folders.
void warn_of_replaced_names_in_sound(const JobRecord& job, Observer& observer);
/// The same for a job that writes `text`.
void warn_of_replaced_names_in(std::string_view text, const JobRecord& job, Observer& observer);

/// For any other `text` that is written into `folder`, of the talk whose results are called `stem`.
void warn_of_replaced_names_in(std::string_view text, const std::filesystem::path& folder,
                               const std::string& stem, Observer& observer);

/// A name in `text` that was replaced in those results, as they still show. Empty if there is none.
std::string name_replaced_in(EarlierResults& earlier, std::string_view text);

/// Marks a job that has replacements, and stores fingerprints of the names that they took away.
/// Call it before the job publishes anything. Throws Error.
void note_replaced_names(const JobRecord& job, const Transcript& transcript,
                         const std::vector<Replacement>& replacements);

/// The same for the `names` that a live session's files of that stem have lost.
void note_replaced_names(const std::string& stem, const std::vector<std::string>& names);

/// Whether the file is just as `transcribe` wrote it there, with no replacements.
bool is_as_transcribed(const std::filesystem::path& transcript);

/// Whether that holds, and it was made of this very sound, which then needs no check. Another of
/// the same name and length will not do: a redacted copy and its original have both.
bool is_transcript_of(const std::filesystem::path& transcript,
                      std::span<const std::filesystem::path> recordings);

}  // namespace earful
