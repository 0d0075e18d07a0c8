#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace earful {

/// An open file descriptor. Every failure throws Error, naming the path.
class File {
public:
    /// `flags` are those of open(2).
    File(std::filesystem::path path, int flags);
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
    /// Returns once the contents are on the disk.
    void sync() const;

private:
    File() = default;

    std::filesystem::path path_;
    int descriptor_ = -1;
};

/// The whole file. One larger than `limit` bytes is refused unread.
std::string read_file(const std::filesystem::path& path, std::uint64_t limit);

/// Afterwards `path` holds either all of `bytes` or what it held before. The bytes first go to a
/// hidden file beside it. A sole writer may name that by a `tag`, so as to reuse one that a crash
/// left.
void write_file_atomically(const std::filesystem::path& path, std::string_view bytes,
                           std::string_view tag = "");

/// Throws now what `write_file_atomically` would be sure to throw later.
void check_writable(const std::filesystem::path& path);

/// Throws unless the folder could be created and written in.
void check_folder_writable(const std::filesystem::path& path);

/// Creates the folder and its parents if they are missing.
void create_folder(const std::filesystem::path& path);

}  // namespace earful
