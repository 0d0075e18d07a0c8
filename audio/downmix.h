#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace earful {

/// Replaces `mono` with the mean of each interleaved frame's channels.
/// A sample that is not a finite number counts as silence, so it cannot poison later stages.
void downmix(std::span<const float> interleaved, std::size_t channels, std::vector<float>& mono);

}  // namespace earful
