#pragma once

#include "models/layers/linear_source.h"

namespace earful::conformer {

/// Training has left many hidden units of the published Parakeet's feed-forwards all but unused. If
/// these are the two layers of one of those, such units are dropped, and their mean output becomes
/// part of the bias. Any other weights, as of a fine-tuned copy, stay whole.
void drop_idle_units(LinearSource& expand, LinearSource& contract);

}  // namespace earful::conformer
