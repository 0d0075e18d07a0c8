#pragma once

#include "pipeline/routing/opinion.h"

// Decides, for one clip, which member of the team writes each stretch.
namespace earful::routing {

struct Heard {
    Opinion opinion;
    std::vector<Omission> omissions{};
    bool is_noise = false;    ///< All of it, on the listener's evidence.
    bool is_routine = false;  ///< As a `Recognition` may be.
};

/// The team's words for a clip, in the `allowed` languages, or if there are none in any.
Heard hear_clip(const Inquiry& inquiry, const Passage& clip, std::span<const std::string> allowed,
                RunningClip& running);

}  // namespace earful::routing
