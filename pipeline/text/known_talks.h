#pragma once

#include <string>
#include <vector>

#include "pipeline/transcript/transcript.h"

// The only copy of a text shows no trace of an edit, and may have been renamed or moved. So the
// user's records keep fingerprints of the names in recent talks, and a talk is found there by a few
// runs of its other words. The records have a fixed number of places, and new talks take those of
// old ones. They only add to what is known, so one that cannot be read or written is passed over.
namespace earful {

/// A name that is known already keeps its first count of mentions.
void remember_names_of(const Transcript& transcript);

/// Of the names that the talk had, those that some paths hold, in the spelling of `bare_form`.
struct KnownNames {
    std::vector<std::string> all;
    std::vector<std::string> twins;  ///< Only the ordinary words of that spelling are left.
};
KnownNames known_names_in(const std::string& paths, const Transcript& transcript);

/// Among the names that a transcript still has.
struct KnownChanges {
    std::vector<std::string> rarer;            ///< The talk had them more often.
    std::vector<std::string> former_speakers;  ///< Its speakers now have other names.
};
KnownChanges known_changes_in(const Transcript& transcript);

}  // namespace earful
