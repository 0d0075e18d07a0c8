#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "support/audience.h"

namespace earful {

/// An open file descriptor. Every failure throws Error, naming the path.
class File {
public:
    /// `flags` are those of open(2). `audience` applies if that creates the file.
    File(std::filesystem::path path, int flags, const Audience& audience = {});
    static File standard_input();
    File(File&& other) noexcept;
    File& operator=(File&&) = delete;
    ~File();

    int descriptor() const { return descriptor_; }
    const std::filesystem::path& path() const { return path_; }
    bool is_regular() const;
    std::uint64_t size() const;

    /// Fills `bytes` exactly. Safe from many threads at once.
    void read_at(std::uint64_t offset, std::span<std::byte> bytes) const;
    void write(std::string_view bytes) const;
    void truncate(std::uint64_t size = 0) const;
    /// Takes away any permissions that `audience` does not have.
    void restrict_to(const Audience& audience) const;
    /// Returns once the contents are on the disk.
    void sync() const;

private:
    File() = default;

    std::filesystem::path path_;
    int descriptor_ = -1;
};

/// For scratch data: only its owner can read it, and it is gone once it is closed, or the program
/// dies.
File nameless_file(const std::filesystem::path& folder);

/// The whole file. One larger than `limit` bytes is refused unread.
std::string read_file(const std::filesystem::path& path, std::uint64_t limit);

/// A hidden file beside `path`, which takes its place only when it is whole, and is otherwise
/// deleted. A device or a pipe is written directly. Every failure throws Error, naming `path`.
class DraftFile {
public:
    /// A sole writer may name the draft by a `tag`, so as to replace one that a crash left.
    DraftFile(std::filesystem::path path, const Audience& audience, std::string_view tag = "");
    DraftFile(const DraftFile&) = delete;
    DraftFile& operator=(const DraftFile&) = delete;
    ~DraftFile();

    const std::filesystem::path& path() const { return path_; }
    const File& file() const { return *file_; }
    void write(std::string_view bytes) const;
    void commit();
    /// Without waiting for the disk, so that a power cut may leave the file damaged.
    void commit_unsynced();

private:
    std::filesystem::path path_;
    std::optional<std::filesystem::path> target_;  ///< What the draft is still to replace.
    std::unique_ptr<File> file_;
};

/// Throws Error, or DiskFull, for the latest system call's failure to write `path`.
[[noreturn]] void fail_to_write(const std::filesystem::path& path);

/// Afterwards `path` holds either all of `bytes` or what it held before.
void write_file_atomically(const std::filesystem::path& path, std::string_view bytes,
                           const Audience& audience);

/// Throws now what `write_file_atomically` would be sure to throw later.
void check_writable(const std::filesystem::path& path);

/// Throws unless the folder could be created and written in.
void check_folder_writable(const std::filesystem::path& path);

/// Creates the folder and its parents if they are missing.
void create_folder(const std::filesystem::path& path);

/// Absolute, and without links as far as it exists.
std::filesystem::path real_path(const std::filesystem::path& path);

/// The first free name of PATH.bak, PATH.bak2 and so on.
std::filesystem::path backup_path(const std::filesystem::path& path);

}  // namespace earful
