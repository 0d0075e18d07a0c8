#pragma once

#include <filesystem>
#include <span>

#include "pipeline/text/document.h"

// The names that have left a text since it was transcribed, by comparing it with earlier results.
namespace earful {

/// If `source` was edited, the unedited results beside it, its JSON, or else the records of talks
/// show which names were changed. This adds those to the transcript that was read from it, and for
/// subtitles their times.
void find_names_changed_in(const std::filesystem::path& source, Transcript& transcript);

/// The same for a text that has just been aligned, by the results in its output folder. Those that
/// it outdates get a warning, unless they are in one of the `formats` that will be written.
void compare_with_earlier_results(const std::filesystem::path& folder, const std::string& stem,
                                  std::span<const std::string> formats, Transcript& transcript,
                                  Observer& observer);

/// For a text that has just been aligned. If `earlier` is a JSON transcript of the same recording,
/// this leaves a gap at each name that has been deleted since, or before.
void find_names_deleted_since(const std::filesystem::path& earlier, Transcript& transcript);

/// The document's transcript, or one segment of its plain text without a title, with all that is
/// known of the names that were changed in it.
Transcript with_changed_names(const Document& document);

}  // namespace earful
