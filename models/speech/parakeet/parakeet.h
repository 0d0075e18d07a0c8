#pragma once

#include <memory>

#include "models/checkpoint/settings.h"
#include "models/hub/model_files.h"
#include "models/speech_model.h"

namespace earful::parakeet {

/// A Parakeet TDT checkpoint in the layout of `transformers`; `settings` is its config.json.
std::unique_ptr<SpeechModelSource> open(std::unique_ptr<ModelFiles> files,
                                        const Settings& settings);

}  // namespace earful::parakeet
