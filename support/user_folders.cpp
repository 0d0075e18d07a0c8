#include "support/user_folders.h"

#include "support/platform/system.h"
#include "support/text.h"

namespace earful {
namespace {

constexpr const char* home_variable = on_windows ? "USERPROFILE" : "HOME";

std::optional<std::filesystem::path> xdg_folder(const char* variable, const char* in_home) {
    if (auto chosen = path_variable(variable)) return chosen;
    if (const auto home = path_variable(home_variable)) return *home / in_home;
    return std::nullopt;
}

}  // namespace

std::optional<std::filesystem::path> path_variable(const char* name) {
    const auto value = environment(name);
    const auto home = environment(home_variable);
    if (value && home && value->starts_with("~/")) return *home + value->substr(1);
    return value;
}

std::optional<std::filesystem::path> xdg_cache_folder() {
    return xdg_folder("XDG_CACHE_HOME", ".cache");
}

std::optional<std::filesystem::path> user_cache_folder() {
    return on_windows ? path_variable("LOCALAPPDATA") : xdg_cache_folder();
}

std::optional<std::filesystem::path> user_state_folder() {
    return on_windows ? path_variable("LOCALAPPDATA")
                      : xdg_folder("XDG_STATE_HOME", ".local/state");
}

std::filesystem::path scratch_folder() {
    if (on_windows) return std::filesystem::temp_directory_path();
    return environment("TMPDIR").value_or("/var/tmp");  // /tmp is often held in memory.
}

}  // namespace earful
