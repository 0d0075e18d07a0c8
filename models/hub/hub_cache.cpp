#include "models/hub/hub_cache.h"

#include <fstream>

#include "support/error.h"
#include "support/platform/file.h"
#include "support/text.h"
#include "support/user_folders.h"

namespace earful {
namespace fs = std::filesystem;
namespace {

fs::path cache_root() {
    for (const char* name : {"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"}) {
        if (const auto root = path_variable(name)) return *root;
    }
    return hugging_face_home() / "hub";
}

}  // namespace

bool is_hex(const std::string& text, std::size_t digits) {
    return text.size() == digits && text.find_first_not_of("0123456789abcdef") == std::string::npos;
}

fs::path hugging_face_home() {
    if (const auto home = path_variable("HF_HOME")) return *home;
    if (const auto cache = xdg_cache_folder()) return *cache / "huggingface";
    fail("there is no folder to keep models in; set HF_HOME or HOME");
}

HubCache::HubCache(const std::string& repository)
    : folder_(cache_root() / ("models--" + join(split(repository, '/'), "--"))) {
    std::string commit;
    std::ifstream(folder_ / "refs" / "main") >> commit;
    if (is_hex(commit, 40)) saved_commit_ = commit_ = commit;
}

void HubCache::save_commit() {
    if (commit_ == saved_commit_) return;
    create_folder(folder_ / "refs");
    write_file_atomically(folder_ / "refs" / "main", commit_.value(), {});
    saved_commit_ = commit_;
}

std::vector<std::string> HubCache::names_up_to(std::uint64_t bytes) const {
    std::vector<std::string> names;
    if (!commit_) return names;
    const fs::path snapshot = folder_ / "snapshots" / *commit_;
    std::error_code ignored;
    for (const auto& entry : fs::recursive_directory_iterator(snapshot, ignored)) {
        if (is_file(entry) && entry.file_size(ignored) <= bytes)
            names.push_back(entry.path().lexically_relative(snapshot).generic_string());
    }
    return names;
}

fs::path HubCache::in_revision(const char* area, const std::string& name) const {
    return folder_ / area / commit_.value() / name;
}

std::optional<fs::path> HubCache::find(const std::string& name) const {
    if (!commit_ || !is_file(in_revision("snapshots", name))) return std::nullopt;
    return in_revision("snapshots", name);
}

bool HubCache::known_absent(const std::string& name) const {
    return commit_ && is_file(in_revision(".no_exist", name));
}

void HubCache::mark_absent(const std::string& name) const {
    const fs::path marker = in_revision(".no_exist", name);
    create_folder(marker.parent_path());
    write_file_atomically(marker, "", {});
}

fs::path HubCache::lock(const std::string& hash) const {
    return folder_.parent_path() / ".locks" / folder_.filename() / (hash + ".lock");
}

fs::path HubCache::link(const std::string& name, const std::string& hash) const {
    fs::path path = in_revision("snapshots", name);
    if (is_file(path)) return path;
    create_folder(path.parent_path());
    std::error_code error;
    fs::remove(path, error);  // A link whose blob was deleted.
    fs::create_symlink(blob(hash).lexically_relative(path.parent_path()), path, error);
    if (error && !is_file(path)) fs::rename(blob(hash), path, error);  // A disk without links.
    if (!is_file(path)) {
        fail("cannot write {}: {}; set HF_HOME to a writable folder", path.string(),
             error.message());
    }
    return path;
}

bool HubCache::remove() {
    std::error_code error;
    const auto removed = remove_tree(folder_, error);
    if (error)
        fail("cannot remove {}: {}; check its permissions", folder_.string(), error.message());
    commit_.reset();
    return removed > 0;
}

}  // namespace earful
