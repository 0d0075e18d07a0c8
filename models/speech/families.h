#pragma once

#include <memory>
#include <string>

#include "models/aligner.h"
#include "models/speech_model.h"
#include "support/observer.h"

// Picks a speech model's family from its configuration. A new family gets a line here.
namespace earful {

/// Finds a recogniser by short name, folder or Hub id, and picks its family from its configuration.
/// `observer` and `cancellation` must outlive the result.
std::unique_ptr<SpeechModelSource> find_recogniser(const std::string& model, Observer& observer,
                                                   const Cancellation& cancellation);

/// The same for a model that times words.
std::unique_ptr<AlignerSource> find_aligner(const std::string& model, Observer& observer,
                                            const Cancellation& cancellation);

}  // namespace earful
