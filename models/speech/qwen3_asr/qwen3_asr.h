#pragma once

#include <memory>

#include "models/checkpoint/settings.h"
#include "models/hub/model_files.h"
#include "models/speech_model.h"

namespace earful::qwen3_asr {

/// A Qwen3-ASR checkpoint in either Hub layout; `settings` is its config.json.
std::unique_ptr<SpeechModelSource> open(std::unique_ptr<ModelFiles> files,
                                        const Settings& settings);

}  // namespace earful::qwen3_asr
