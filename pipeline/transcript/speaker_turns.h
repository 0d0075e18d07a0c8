#pragma once

#include <span>
#include <string>
#include <vector>

#include "pipeline/transcript/transcript.h"

// Who spoke when, and from that, who said which words.
namespace earful {

struct SpeakerTurn {
    Interval time;
    std::string speaker;
    std::string source{};  ///< The channel or device that it was heard on, if there were several.

    bool operator==(const SpeakerTurn&) const = default;
};

/// "Speaker 1" and so on.
std::string numbered_speaker(std::size_t number);
bool is_numbered_speaker(const std::string& speaker);

/// In order, with each speaker's pauses under half a second closed, and then without turns under a
/// tenth. `turns` are in order of their starts, here and below.
std::vector<SpeakerTurn> smoothed(std::span<const SpeakerTurn> turns);

/// A speaker for each word, or none without turns. A change costs little at the end of a sentence
/// or at a pause, and much elsewhere, since the times of words and of turns both err.
std::vector<std::string> speakers_of(std::span<const Word> words,
                                     std::span<const SpeakerTurn> turns);

/// Gives segments and gaps their speakers in place of their sources, and divides segments where the
/// speaker changes. One without word times stays whole. Numbers then follow the order of speaking.
void label_speakers(Transcript& transcript, std::span<const SpeakerTurn> turns);

}  // namespace earful
