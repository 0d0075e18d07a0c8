#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "pipeline/jobs/keeping_edits.h"

namespace earful {

/// Writes a file that a program names in full, and so has no job. One that is there is renamed
/// first, and its new path returned, unless it is empty, is as this call left it, or `is_spare`.
/// Throws Error.
std::optional<std::filesystem::path> save_keeping_edits(const std::filesystem::path& path,
                                                        std::string_view content,
                                                        const Audience& audience,
                                                        const IsUnedited& is_spare);

}  // namespace earful
