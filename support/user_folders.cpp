#include "support/user_folders.h"

#include "support/text.h"

namespace earful {

std::optional<std::filesystem::path> path_variable(const char* name) {
    const auto value = environment(name);
    const auto home = environment("HOME");
    if (value && home && value->starts_with("~/")) return *home + value->substr(1);
    return value;
}

std::optional<std::filesystem::path> user_cache_folder() {
    if (auto cache = path_variable("XDG_CACHE_HOME")) return cache;
    if (const auto home = path_variable("HOME")) return *home / ".cache";
    return std::nullopt;
}

std::optional<std::filesystem::path> user_state_folder() {
    if (auto state = path_variable("XDG_STATE_HOME")) return state;
    if (const auto home = path_variable("HOME")) return *home / ".local/state";
    return std::nullopt;
}

std::filesystem::path scratch_folder() {
    return environment("TMPDIR").value_or("/var/tmp");  // /tmp is often held in memory.
}

}  // namespace earful
