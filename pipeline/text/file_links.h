#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "support/observer.h"

// People correct a text in one folder, and then give a command a file that lies in another. The
// user's records keep the ways between them. All calls throw Error.
namespace earful {

/// `results` is their path without an extension, and `contents` the text's fingerprint as it was
/// read.
void note_aligned_text(const std::filesystem::path& results, const std::filesystem::path& text,
                       const std::string& contents);

/// If the text from which that result was aligned has changed since.
void warn_of_changed_text(const std::filesystem::path& result, Observer& observer);

/// `results` is again a path without an extension. Only the latest few are kept.
void note_results_of(const std::filesystem::path& recording, const std::filesystem::path& results);
std::vector<std::filesystem::path> noted_results_of(const std::filesystem::path& recording);

}  // namespace earful
