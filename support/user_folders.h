#pragma once

#include <filesystem>
#include <optional>

// The user's own folders, as the XDG convention or Windows places them.
namespace earful {

/// The path in an environment variable, unless it is unset or empty. A leading "~/" is the home
/// folder: Python's libraries take it so, and settings files that no shell reads often hold one.
std::optional<std::filesystem::path> path_variable(const char* name);

/// Where the user's programs keep what they can make again.
std::optional<std::filesystem::path> user_cache_folder();

/// The same by XDG's rule even on Windows, as Hugging Face's libraries have it.
std::optional<std::filesystem::path> xdg_cache_folder();

/// Where they keep what they remember between runs.
std::optional<std::filesystem::path> user_state_folder();

/// For large files that last only while the program runs.
std::filesystem::path scratch_folder();

}  // namespace earful
