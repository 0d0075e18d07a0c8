#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "models/aligner.h"
#include "models/checkpoint/settings.h"
#include "models/hub/model_files.h"

// The same network as the recogniser's, with an output layer whose classes are times.
namespace earful::qwen3_asr {

bool is_aligner(const Settings& settings);

/// A checkpoint in either Hub layout; `settings` is its config.json.
std::unique_ptr<AlignerSource> open_aligner(std::unique_ptr<ModelFiles> files,
                                            const Settings& settings);

/// What the model times of a word: its letters, digits and apostrophes, with each ideograph apart.
std::vector<std::string> alignment_units(std::string_view word);

/// Keeps the longest run of times that never falls. Of the others, one or two in a row take the
/// nearer neighbour's time, and more are spread between their neighbours.
void mend_order(std::span<Samples> times);

}  // namespace earful::qwen3_asr
