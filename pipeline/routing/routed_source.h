#pragma once

#include "models/store/choice.h"

namespace earful {

struct ChosenModel {
    std::string name;  ///< Of the one that is expected to write most.
    std::unique_ptr<SpeechModelSource> source;
};

/// What files and live speech are written by. With no `model`, that is the default, helped by
/// others where it fails; otherwise it is that model alone. Checks the request before anything
/// large is downloaded, and throws Error. `observer` and `cancellation` must outlive the result,
/// and all that is loaded from it.
ChosenModel choose_model(const Needs& needs, const std::string& model, Precision precision,
                         Observer& observer, const Cancellation& cancellation);

}  // namespace earful
