#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "audio/audio_origin.h"

namespace earful {

inline constexpr std::size_t most_speakers = 100;

struct SpeakerOptions {
    std::size_t fewest = 1;
    std::size_t most = most_speakers;
    std::string voices{};  ///< A folder of recordings that are named for who speaks in them.
    /// For where speakers were not asked for: one stranger to a source gets no label, and without
    /// the networks there is only a warning.
    bool is_discreet = false;
    /// More known voices: each person's name, and a recording of them.
    std::vector<std::pair<std::string, AudioOrigin>> samples{};
};

}  // namespace earful
