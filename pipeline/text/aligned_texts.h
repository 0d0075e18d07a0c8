#pragma once

#include <filesystem>
#include <string>

#include "support/observer.h"

// People go on correcting a text after they have aligned it, often in another folder than its
// results. The user's records keep the way back. Both calls throw Error.
namespace earful {

/// `results` is their path without an extension, and `contents` the text's fingerprint as it was
/// read.
void note_aligned_text(const std::filesystem::path& results, const std::filesystem::path& text,
                       const std::string& contents);

/// If the text from which that result was aligned has changed since.
void warn_of_changed_text(const std::filesystem::path& result, Observer& observer);

}  // namespace earful
