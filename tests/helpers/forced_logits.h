#pragma once

#include <span>
#include <string>
#include <vector>

#include "models/kernels/compute.h"
#include "support/word.h"

namespace earful::test {

/// [forced + 1, vocabulary]: the logits at each place of an English text, and after it. Those of a
/// transducer are for the clip's middle frame, and end with the durations.
std::vector<float> forced_logits(const std::string& model, Compute& compute,
                                 std::span<const float> audio, const std::vector<Token>& forced);

}  // namespace earful::test
