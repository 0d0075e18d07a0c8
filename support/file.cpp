#include "support/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>

#include "support/error.h"

namespace earful {
namespace fs = std::filesystem;
namespace {

std::string_view remedy_for(int code) {
    switch (code) {
        case ENOENT:
        case ENOTDIR:
        case EISDIR:
        case EEXIST:
        case ENAMETOOLONG:
            return "check the path";
        case EACCES:
        case EPERM:
        case EROFS:
            return "check its permissions";
        case ENOSPC:
        case EDQUOT:
        case EFBIG:
            return "free some space and try again";
        default:
            return "check the file and its disk";
    }
}

[[noreturn]] void fail_to(std::string_view action, const fs::path& path, int code = errno) {
    fail("cannot {} {}: {}; {}", action, path.string(), describe_errno(code), remedy_for(code));
}

struct stat status_of(const File& file) {
    struct stat status {};
    if (::fstat(file.descriptor(), &status) != 0) fail_to("inspect", file.path());
    return status;
}

fs::path folder_of(const fs::path& path) {
    return path.has_parent_path() ? path.parent_path() : ".";
}

/// A device or a pipe, such as /dev/stdout: renaming a file over it would destroy it.
bool is_stream(const fs::path& path) {
    std::error_code ignored;
    return fs::is_other(fs::status(path, ignored));
}

}  // namespace

File::File(fs::path path, int flags)
    : path_(std::move(path)), descriptor_(::open(path_.c_str(), flags | O_CLOEXEC, 0666)) {
    if (descriptor_ < 0) fail_to("open", path_);
}

File File::standard_input() {
    File file;
    file.path_ = "standard input";
    file.descriptor_ = ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
    if (file.descriptor_ < 0) fail_to("open", file.path_);
    return file;
}

File::File(File&& other) noexcept
    : path_(std::move(other.path_)), descriptor_(std::exchange(other.descriptor_, -1)) {}

File::~File() {
    if (descriptor_ >= 0) ::close(descriptor_);
}

bool File::is_regular() const {
    return S_ISREG(status_of(*this).st_mode);
}

std::uint64_t File::size() const {
    return static_cast<std::uint64_t>(status_of(*this).st_size);
}

void File::read_at(std::uint64_t offset, std::span<std::byte> bytes) const {
    while (!bytes.empty()) {
        const auto got =
            ::pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
        if (got < 0 && errno == EINTR) continue;
        if (got < 0) fail_to("read", path_);
        if (got == 0) fail("{} ends too early; replace it with a whole copy", path_.string());
        offset += static_cast<std::uint64_t>(got);
        bytes = bytes.subspan(static_cast<std::size_t>(got));
    }
}

void File::write(std::string_view bytes) const {
    while (!bytes.empty()) {
        const auto written = ::write(descriptor_, bytes.data(), bytes.size());
        if (written < 0 && errno == EINTR) continue;
        if (written < 0) fail_to("write", path_);
        bytes.remove_prefix(static_cast<std::size_t>(written));
    }
}

void File::truncate() const {
    if (::ftruncate(descriptor_, 0) != 0) fail_to("write", path_);
}

void File::sync() const {
    if (::fdatasync(descriptor_) != 0) fail_to("write", path_);
}

std::string read_file(const fs::path& path, std::uint64_t limit) {
    const File file(path, O_RDONLY);
    if (file.size() > limit) {
        fail("{} is larger than the limit of {} bytes; check that it is the right file",
             path.string(), limit);
    }
    std::string bytes(file.size(), '\0');
    file.read_at(0, std::as_writable_bytes(std::span(bytes)));
    return bytes;
}

void write_file_atomically(const fs::path& path, std::string_view bytes) {
    if (is_stream(path)) {
        File(path, O_WRONLY).write(bytes);
        return;
    }
    check_writable(path);
    static std::atomic<unsigned> serial{0};
    const auto draft = folder_of(path) / fmt::format(".earful-{}-{}.part", ::getpid(), serial++);
    try {
        const File file(draft, O_WRONLY | O_CREAT | O_TRUNC);
        file.write(bytes);
        file.sync();
    } catch (const Error&) {
        const int code = errno;
        ::unlink(draft.c_str());
        fail_to("write", path, code);
    }
    if (::rename(draft.c_str(), path.c_str()) != 0) {
        const int code = errno;
        ::unlink(draft.c_str());
        fail_to("write", path, code);
    }
}

void check_writable(const fs::path& path) {
    if (is_stream(path)) return;
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) fail_to("write", path, EISDIR);
    if (::access((folder_of(path) / ".").c_str(), W_OK) != 0) fail_to("write", path);
}

void create_folder(const fs::path& path) {
    std::error_code error;
    fs::create_directories(path, error);
    if (error) fail_to("create the folder", path, error.value());
}

}  // namespace earful
