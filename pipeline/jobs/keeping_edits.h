#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "support/platform/file.h"

// The one rule for replacing results: nothing that a person may have written is ever lost.
namespace earful {

/// Whether a file whose contents have that fingerprint is as Earful wrote it.
using IsUnedited = std::function<bool(const std::string& fingerprint)>;

/// Puts a draft in its place. A different file there that is not unedited is renamed first, and its
/// new path returned. Throws Error.
std::optional<std::filesystem::path> commit_keeping_edits(DraftFile& draft,
                                                          const IsUnedited& is_unedited);

/// Renames it to the first free name of PATH.bak, PATH.bak2 and so on. Throws Error.
std::filesystem::path set_aside(const std::filesystem::path& path);

std::string set_aside_warning(const std::filesystem::path& path, const std::filesystem::path& kept);

}  // namespace earful
