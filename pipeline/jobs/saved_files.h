#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "pipeline/jobs/keeping_edits.h"

namespace earful {

/// Writes a file that a program names in full, and so has no job. It then belongs to the first of
/// the `owners`, which are any texts. A file that is there is renamed first, and its new path
/// returned, unless it is empty, is as one of them left it, or `is_spare`. Throws Error.
std::optional<std::filesystem::path> save_keeping_edits(const std::filesystem::path& path,
                                                        std::string_view content,
                                                        const Audience& audience,
                                                        std::span<const std::string> owners,
                                                        const IsUnedited& is_spare);

}  // namespace earful
