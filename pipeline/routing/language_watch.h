#pragma once

#include <memory>

#include "pipeline/routing/team.h"

namespace earful::routing {

/// `recogniser`, which is called `name`, but speech in a language that it lacks is omitted instead
/// of being spelt as nonsense. `listener` writes nothing, and is fetched only once the words are in
/// doubt. `observer` must outlive the result.
std::unique_ptr<SpeechModel> with_language_watch(std::unique_ptr<SpeechModel> recogniser,
                                                 std::string name, Member listener,
                                                 Observer& observer);

}  // namespace earful::routing
