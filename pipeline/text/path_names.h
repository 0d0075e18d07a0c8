#pragma once

#include <string>

#include "pipeline/transcript/transcript.h"

// A file is often named for someone who is spoken of in it, and its name becomes a title and a
// `source`. An editor can take that person out of the text without a trace, so the user's records
// keep where such names lie in the file's name. They do not keep the names. For a file that gets
// another name, they remember the talk; see known_talks.h.
namespace earful {

/// Call it when results called `stem` are written. Throws Error.
void note_names_in_paths(const Transcript& transcript, const std::string& stem);

/// Adds those that were noted, and have left the text, to `edited_out` or `left_as_twins`. Throws
/// Error.
void recall_names_in_paths(Transcript& transcript, const std::string& stem);

}  // namespace earful
