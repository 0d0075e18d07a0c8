#pragma once

#include "models/text/bert/encoder.h"
#include "models/text_model.h"

namespace earful::bert {

/// A model that tags each word as beginning, continuing or outside an entity of a few fixed kinds.
std::unique_ptr<EntityFinder> load_tagger(ModelFiles& files, const Settings& config,
                                          const EntityRequest& request, Compute& compute);

}  // namespace earful::bert
