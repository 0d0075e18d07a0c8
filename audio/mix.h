#pragma once

#include <filesystem>
#include <functional>
#include <span>

#include "audio/audio_store.h"
#include "support/cancellation.h"

namespace earful {

/// Appends the sum of files that start together, calling `grown` often. Throws Error.
void mix_into(AudioStore& store, std::span<const std::filesystem::path> files,
              const Cancellation& cancellation, const std::function<void()>& grown);

}  // namespace earful
