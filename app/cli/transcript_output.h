#pragma once

#include <string>
#include <vector>

#include "app/cli/commands.h"
#include "pipeline/transcript/formats/presentation.h"

// Checks of the formats that a command is asked to write.
namespace earful::cli {

/// The formats' own names, once each. Throws UsageError for one that is unknown, or for several
/// unless results go `to_files`.
std::vector<std::string> checked_formats(const FormatOptions& options, bool to_files);

/// Whether any of the formats is to hold the recording.
bool wants_sound(const FormatOptions& options);
/// For a page whose text a person may have changed.
void tell_of_page_sound(const Transcript& transcript, const Presentation& presentation,
                        Console& console);

/// Throws UsageError if several transcripts in a row cannot be told apart in that format.
void refuse_to_join(const std::string& format);

}  // namespace earful::cli
