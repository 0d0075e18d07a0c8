#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "support/platform/audience.h"

// Files and folders, with errors that name them, and writes that are whole or absent.
namespace earful {

/// An open file descriptor. Every failure throws Error, naming the path.
class File {
public:
    enum class Mode : std::uint8_t {
        read,
        read_without_waiting,  ///< A named pipe opens at once, though it has no writer yet.
        update,                ///< To read and write. It is created if it is missing.
        append,                ///< The same, but every write goes to the end.
        create,                ///< To read and write. It must not exist.
        feed,                  ///< To write to a device or a pipe.
    };

    /// `audience` applies if the file is created.
    explicit File(std::filesystem::path path, Mode mode = Mode::read,
                  const Audience& audience = {});
    static File standard_input();
    /// Takes over an open descriptor. `name` is for errors.
    static File adopted(int descriptor, std::filesystem::path name);
    File(File&& other) noexcept;
    File& operator=(File&&) = delete;
    ~File();

    int descriptor() const { return descriptor_; }
    const std::filesystem::path& path() const { return path_; }
    bool is_regular() const;
    std::uint64_t size() const;

    /// Its size and the time of its last change.
    std::string stamp() const;
    /// Whether it is a regular file of which nothing has been read yet.
    bool is_seekable_from_start() const;

    /// How many bytes came, which is zero only at the end. Nothing if none came for a moment.
    std::optional<std::size_t> read_some(std::span<char> bytes) const;
    /// How many bytes there were, which is zero only at the end.
    std::size_t read_some_at(std::uint64_t offset, std::span<char> bytes) const;
    /// Its first `size` bytes in memory, shared with other processes. Null if they cannot be
    /// mapped.
    std::shared_ptr<const std::byte> map(std::size_t size) const;
    /// Keeps other processes from locking it until it is closed. Returns false if one holds it. A
    /// disk that has no locks counts as free.
    bool try_lock() const;
    /// Sets where the next `write` goes.
    void seek(std::uint64_t offset) const;
    /// Fills `bytes` exactly. Safe from many threads at once.
    void read_at(std::uint64_t offset, std::span<std::byte> bytes) const;
    std::string bytes_at(std::uint64_t offset, std::size_t count) const;
    void write(std::string_view bytes) const;
    void truncate(std::uint64_t size = 0) const;
    /// Takes away any permissions that `audience` does not have.
    void restrict_to(const Audience& audience) const;
    /// Returns once the contents are on the disk.
    void sync() const;

private:
    friend File nameless_file(const std::filesystem::path& folder);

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

/// Whether an `errno` value is for a full disk or a limit like one.
bool means_no_room(int code);

/// Throws Error, or DiskFull, for the latest system call's failure to write `path`.
[[noreturn]] void fail_to_write(const std::filesystem::path& path);

/// Afterwards `path` holds either all of `bytes` or what it held before.
void write_file_atomically(const std::filesystem::path& path, std::string_view bytes,
                           const Audience& audience);

/// Throws now what `write_file_atomically` would be sure to throw later.
void check_writable(const std::filesystem::path& path);

/// Throws unless the folder could be created and written in.
void check_folder_writable(const std::filesystem::path& path);

// These follow links, and say no if the path cannot be inspected.
bool is_file(const std::filesystem::path& path);
bool is_folder(const std::filesystem::path& path);
bool is_there(const std::filesystem::path& path);

/// Whether anything has that name, even a link that leads nowhere.
bool is_name_taken(const std::filesystem::path& path);

/// A file or a folder. It replaces any file of the new name.
void move_file(const std::filesystem::path& from, const std::filesystem::path& to);

/// Deletes a file or a folder with all that it holds, and returns how many went. On Windows, a
/// file that is open goes only when it is closed, and its folder stays.
std::uintmax_t remove_tree(const std::filesystem::path& path, std::error_code& error);

/// Creates the folder and its parents if they are missing.
void create_folder(const std::filesystem::path& path);

/// A number that the disk gave the file or folder, which others cannot guess. Zero if it is
/// missing.
std::uint64_t serial_number_of(const std::filesystem::path& path);

/// A name that stands for `target`: a link, or on Windows a small file. Throws runtime_error.
void make_shortcut(const std::filesystem::path& name, const std::filesystem::path& target);
/// Empty if `name` is no shortcut.
std::filesystem::path target_of_shortcut(const std::filesystem::path& name);

/// Absolute, and without links as far as it exists.
std::filesystem::path real_path(const std::filesystem::path& path);

/// PATH.bak, PATH.bak2 and so on, as far as they are there.
std::vector<std::filesystem::path> backups_of(const std::filesystem::path& path);
/// The name after those.
std::filesystem::path backup_path(const std::filesystem::path& path);

}  // namespace earful
