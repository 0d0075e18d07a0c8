#include "models/checkpoint/packed_cache.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <chrono>

#include "support/error.h"
#include "support/fingerprint.h"
#include "support/user_folders.h"

namespace earful {
namespace fs = std::filesystem;
namespace {

constexpr int format_version = 1;
/// A hash of the sources in models/, so that no change to the packing can meet an older entry.
constexpr std::string_view code_version =
#include "source_hash.inc"
    ;
constexpr std::uintmax_t least_checkpoint_bytes = 32U << 20U;
/// Transcripts need the disk more.
constexpr std::uintmax_t least_free_bytes = 1U << 30U;
/// In each checkpoint's folder, a shortcut to the checkpoint.
constexpr const char* link_name = "checkpoint";

std::optional<fs::path> user_root() {
    if (const auto chosen = path_variable("EARFUL_PACKED_CACHE"))
        return *chosen == "off" ? std::nullopt : chosen;
    if (const auto cache = user_cache_folder()) return *cache / "earful/packed";
    return std::nullopt;
}

/// Also the drafts that a killed process left.
void remove_orphans_in(const fs::path& root) {
    std::error_code ignored;
    const auto long_ago = fs::file_time_type::clock::now() - std::chrono::hours(1);
    for (const fs::path& folder : fs::directory_iterator(root, ignored)) {
        const fs::path source = target_of_shortcut(folder / link_name);
        if (folder.filename() != fingerprint_of(source.string())) continue;  // It is not ours.
        if (fs::status(source, ignored).type() == fs::file_type::not_found)
            remove_tree(folder, ignored);
        for (const fs::path& file : fs::directory_iterator(folder, ignored)) {
            if (file.filename().string().starts_with(".earful-") &&
                fs::last_write_time(file, ignored) < long_ago)
                fs::remove(file, ignored);
        }
    }
}

}  // namespace

std::shared_ptr<const PackedCache> PackedCache::of(const std::vector<fs::path>& shards) try {
    std::uintmax_t bytes = 0;
    for (const fs::path& shard : shards) bytes += fs::file_size(shard);
    const auto root = user_root();
    if (!root || bytes < least_checkpoint_bytes) return nullptr;
    return std::make_shared<const PackedCache>(*root, shards);
} catch (const fs::filesystem_error&) {
    return nullptr;
}

void PackedCache::remove_orphans() try {
    if (const auto root = user_root()) remove_orphans_in(*root);
} catch (const fs::filesystem_error&) {
    return;  // Another process was deleting them too.
}

PackedCache::PackedCache(fs::path root, const std::vector<fs::path>& shards)
    : root_(std::move(root)),
      source_(fs::canonical(shards.front())),
      folder_(root_ / fingerprint_of(source_.string())),
      stamp_(code_version) {
    for (const fs::path& shard : shards) stamp_ += fingerprint_of_file(shard);
}

fs::path PackedCache::file_of(const std::string& name) const {
    return folder_ / fingerprint_of(name);
}

std::string PackedCache::trailer(const std::string& name, std::span<const std::byte> bytes) const {
    return fmt::format("\nearful-packed {} {} {:016x}\n", format_version,
                       fingerprint_of(stamp_ + name), XXH3_64bits(bytes.data(), bytes.size()));
}

std::shared_ptr<const std::byte> PackedCache::map_if_whole(const File& file,
                                                           const std::string& name,
                                                           std::size_t size) const {
    const std::size_t whole = size + trailer(name, {}).size();
    if (file.size() != whole) return nullptr;
    // Entries are replaced and never rewritten, so a mapping or an open file stays good.
    const auto bytes = file.map(whole);
    if (!bytes) return nullptr;
    const std::string_view stored(reinterpret_cast<const char*>(bytes.get()) + size, whole - size);
    return stored == trailer(name, {bytes.get(), size}) ? bytes : nullptr;
}

std::shared_ptr<const std::byte> PackedCache::find(const std::string& name, std::size_t size) const
    try {
    return map_if_whole(File(file_of(name), File::Mode::read_without_waiting), name, size);
} catch (const Error&) {
    return nullptr;
}

std::optional<File> PackedCache::open(const std::string& name) const try {
    File file(file_of(name), File::Mode::read_without_waiting);
    const std::size_t whole = file.size();
    const std::size_t size = whole - std::min(whole, trailer(name, {}).size());
    if (!map_if_whole(file, name, size)) return std::nullopt;
    return file;
} catch (const Error&) {
    return std::nullopt;
}

void PackedCache::keep(const std::string& name, std::span<const std::byte> bytes) const try {
    if (!is_swept_.exchange(true)) remove_orphans_in(root_);
    if (!is_name_taken(folder_ / link_name)) {
        fs::create_directories(folder_);
        make_shortcut(folder_ / link_name, source_);
    }
    if (fs::space(folder_).available < bytes.size() + least_free_bytes) return;
    DraftFile draft(file_of(name), {});
    draft.write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    draft.write(trailer(name, bytes));
    draft.commit_unsynced();  // What a power cut spoils, the checksum finds.
} catch (const std::runtime_error&) {
    return;  // The next run will do the work again.
}

}  // namespace earful
