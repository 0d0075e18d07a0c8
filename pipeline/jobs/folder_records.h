#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

// Records that lie in the user's own state, so that a folder holds nothing but results, and nothing
// that speaks of their sources.
namespace earful {

/// A place for `JobSettings::records`.
std::filesystem::path records_apart_from(const std::filesystem::path& folder,
                                         const std::string& command);

/// Whether there are any. Unlike that, it creates nothing.
bool has_records_apart(const std::filesystem::path& folder, const std::string& command);

/// Those that there are, of a folder whose `real_path` is known. That costs most of the search.
std::optional<std::filesystem::path> find_records_apart(const std::filesystem::path& real_folder,
                                                        const std::string& command);

/// A place for records that belong to no folder. It may not exist yet. Nothing for a user who has
/// no state folder, or cannot write there.
std::optional<std::filesystem::path> records_for_all(std::string_view kind);
/// Whether there is one. Unlike that, it creates nothing.
bool has_records_for_all(std::string_view kind);

/// If `folder` has been renamed, moved or copied, it gets a copy of the records that it had. They
/// are found by the unedited results in `results`, which is the jobs' own folder. Throws Error.
void follow_moved_results(const std::filesystem::path& folder, const std::string& command,
                          const std::filesystem::path& results);

/// Two folders may hold the same results, or none. After this, one that is renamed finds its own
/// records. Throws Error.
void mark_records_of(const std::filesystem::path& folder, const std::string& command);

/// Call it before the records of `folder` start again: their results may only have moved, and will
/// look for them. Files whose names end in ".lock" stay. Throws Error.
void retire_records(const std::filesystem::path& folder, const std::string& command);

/// Where the unedited results in a folder and its subfolders came from.
struct Provenance {
    bool has_own = false;                              ///< Its own records know some.
    std::vector<std::filesystem::path> other_records;  ///< Of results that were brought in.
    std::set<std::string> jobs;                        ///< All that any records know.
};
Provenance provenance_of(const std::filesystem::path& folder, const std::string& command);

}  // namespace earful
