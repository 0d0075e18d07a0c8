#pragma once

#include <atomic>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "support/platform/file.h"

namespace earful {

/// Keeps on disk what is costly to derive from one checkpoint, a file for each entry. An entry that
/// is damaged, or is from other weights or another build, is absent. No failure to find or keep one
/// is reported, since all of it can be made again. Any number of threads and processes may share
/// it.
class PackedCache {
public:
    /// In the user's cache folder. Null if the user wants none, or the model is too small to gain.
    static std::shared_ptr<const PackedCache> of(const std::vector<std::filesystem::path>& shards);
    /// Deletes, in that folder, the entries of checkpoints that are gone.
    static void remove_orphans();

    PackedCache(std::filesystem::path root, const std::vector<std::filesystem::path>& shards);

    /// Mapped into memory, on a page boundary. Null if it is absent.
    std::shared_ptr<const std::byte> find(const std::string& name, std::size_t size) const;
    /// A file that starts with the entry, for one that is better read in pieces than held. The
    /// name must settle the size. As with a mapping, the contents are checked only now.
    std::optional<File> open(const std::string& name) const;
    void keep(const std::string& name, std::span<const std::byte> bytes) const;

private:
    std::filesystem::path file_of(const std::string& name) const;
    /// Null unless the file is `size` bytes and then their trailer.
    std::shared_ptr<const std::byte> map_if_whole(const File& file, const std::string& name,
                                                  std::size_t size) const;
    std::string trailer(const std::string& name, std::span<const std::byte> bytes) const;

    std::filesystem::path root_;
    std::filesystem::path source_;
    std::filesystem::path folder_;
    std::string stamp_;  ///< Changes with the weights and with the code.
    mutable std::atomic<bool> is_swept_ = false;
};

}  // namespace earful
