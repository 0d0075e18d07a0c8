#pragma once

#include <map>
#include <string>
#include <vector>

#include "pipeline/transcript/transcript.h"
#include "support/observer.h"

// Finds the speakers' labels that an edit of a name has missed.
namespace earful {

/// The names in `before` that have left a transcript's text but not its speakers, which is easily
/// overlooked. Each gets a warning about `file`, which may be empty.
std::vector<std::string> names_left_as_speakers(std::string_view before,
                                                const Transcript& transcript,
                                                const std::string& file, Observer& observer);

/// How many bytes of words each speaker says.
using SpeakerShares = std::map<std::string, std::size_t>;
SpeakerShares shares_in(const Transcript& transcript);

/// The words of the names of those who have lost most of their speech to a new speaker, but not
/// all, as when one label is overlooked.
std::vector<std::string> speakers_half_renamed(const SpeakerShares& before,
                                               const Transcript& transcript);

}  // namespace earful
