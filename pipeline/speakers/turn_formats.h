#pragma once

#include <span>
#include <string>
#include <string_view>

#include "pipeline/transcript/speaker_turns.h"

// Writes who spoke when. docs/speakers.md gives the fields.
namespace earful {

struct Diarisation {
    std::string source;
    std::string name;  ///< Tells it from the other inputs of its run, as its results' names do.
    Samples duration = 0;
    std::vector<SpeakerTurn> turns;
};

struct TurnFormat {
    std::string_view name;
    std::string_view extension;
    std::string (*write)(const Diarisation& found);
};

std::span<const TurnFormat> turn_formats();
/// Throws UsageError.
const TurnFormat& find_turn_format(std::string_view name);

/// In order of first speech.
std::vector<std::string> speakers_in(std::span<const SpeakerTurn> turns);
/// Such as "2:00.0 of audio: Ann (1:23.4, 69%), Speaker 1 (0:20.0, 17%)".
std::string summary_of(const Diarisation& found);

}  // namespace earful
