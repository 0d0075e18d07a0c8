#pragma once

#include <filesystem>
#include <functional>
#include <span>

#include "audio/audio_store.h"
#include "support/cancellation.h"

namespace earful {

/// Appends the sum of files that start together, calling `grown` often. Throws Error.
/// `track` is taken from each file that has it, counting from 1, and otherwise the main one.
void mix_into(AudioStore& store, std::span<const std::filesystem::path> files, std::size_t track,
              const Cancellation& cancellation, const std::function<void()>& grown);

}  // namespace earful
