#pragma once

#include <filesystem>
#include <functional>
#include <span>

#include "support/cancellation.h"

namespace earful {

/// Hands `sink` the sum of files that start together, a little at a time. Throws Error.
/// `track` is taken from each file that has it, counting from 1, and otherwise the main one.
void mix_files(std::span<const std::filesystem::path> files, std::size_t track,
               const Cancellation& cancellation,
               const std::function<void(std::span<const float>)>& sink);

}  // namespace earful
