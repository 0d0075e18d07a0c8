#pragma once

#include <optional>
#include <string>
#include <vector>

#include "audio.h"
#include "common.h"

// Finding where the speech in a file is, without transcribing it.
namespace earful::v1 {

/// As for `earful vad`. What is left empty gets the preset's value.
struct SpeechOptions {
    std::string preset = "asr";
    std::optional<float> threshold{};
    std::optional<double> min_speech{};
    std::optional<double> min_silence{};
    std::optional<double> pad_before{};
    std::optional<double> pad_after{};
    std::optional<double> max_segment{};  ///< Zero for no limit.
    std::string vad{};
    Warning warning{};  ///< Called on the caller's thread.
};

struct Speech {
    double start = 0;
    double end = 0;
};

/// Where the speech in a file is, in order. It loads no recogniser. Throws Error or Cancelled.
EARFUL_API std::vector<Speech> find_speech(const std::string& path,
                                           const SpeechOptions& options = {},
                                           const Progress& progress = {});
EARFUL_API std::vector<Speech> find_speech(const Audio& audio, const SpeechOptions& options = {},
                                           const Watch& watch = {});

}  // namespace earful::v1
