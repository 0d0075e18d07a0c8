#pragma once

#include <string>
#include <vector>

#include "audio.h"
#include "common.h"

// Finding who spoke when, without transcribing it.
namespace earful::v1 {

/// As for `earful speakers`. What is left empty or zero gets the command's default.
struct SpeakerOptions {
    unsigned fewest = 0;
    unsigned most = 0;
    std::string voices{};
    unsigned threads = 0;
};

struct Turn {
    double start = 0;
    double end = 0;
    std::string speaker;
};

/// In order of their starts; they may overlap. Throws Error or Cancelled.
EARFUL_API std::vector<Turn> find_speakers(const Audio& audio, const SpeakerOptions& options = {},
                                           const Watch& watch = {});

}  // namespace earful::v1
