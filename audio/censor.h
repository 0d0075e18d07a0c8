#pragma once

#include <filesystem>

#include "audio/audio_reader.h"
#include "audio/sound_writer.h"

// Writes a copy of a recording with some stretches silenced.
namespace earful {

struct CensoredAudio {
    std::unique_ptr<DraftFile> draft;  ///< Whole, and for the caller to commit.
    Samples length = 0;
};

/// Copies one of a file's audio tracks exactly, without its tags, but for silence or a beep in
/// place of `times`, which may overlap. Throws Error.
CensoredAudio censor(const std::filesystem::path& source, const std::string& track,
                     std::vector<Interval> times, bool beeps, std::unique_ptr<DraftFile> draft,
                     Container container, Observer& observer, const Cancellation& cancellation);

}  // namespace earful
