#pragma once

#include <filesystem>
#include <string>

// Records that lie in the user's own state, so that a folder holds nothing but results, and nothing
// that speaks of their sources.
namespace earful {

/// A place for `JobSettings::records`.
std::filesystem::path records_apart_from(const std::filesystem::path& folder,
                                         const std::string& command);

/// If `folder` has been renamed, moved or copied, it gets a copy of the records that it had. They
/// are found by the unedited results in `results`, which is the jobs' own folder. Throws Error.
void follow_moved_results(const std::filesystem::path& folder, const std::string& command,
                          const std::filesystem::path& results);

}  // namespace earful
