#pragma once

#include <memory>

#include "pipeline/routing/team.h"

namespace earful::routing {

/// A recogniser that gives each stretch of a clip to the member of the team that can write it, and
/// checks what they are known to get wrong. Every word has its author.
///
/// It writes in the request's language, or else in any of `allowed`, or if that is empty in any.
/// Unlike other models it is for one thread at a time, since it loads members as it goes.
std::unique_ptr<SpeechModel> make_router(Team team, std::vector<std::string> allowed);

}  // namespace earful::routing
