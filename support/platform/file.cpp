#include "support/platform/file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <optional>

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
    const std::string message = fmt::format("cannot {} {}: {}; {}", action, path.string(),
                                            describe_errno(code), remedy_for(code));
    if (code == ENOSPC || code == EDQUOT || code == EFBIG) throw DiskFull(message);
    throw Error(message);
}

int flags_for(File::Mode mode) {
    constexpr std::array flags{O_RDONLY,
                               O_RDONLY | O_NONBLOCK,
                               O_RDWR | O_CREAT,
                               O_RDWR | O_CREAT | O_APPEND,
                               O_RDWR | O_CREAT | O_EXCL,
                               O_WRONLY | O_APPEND};
    return flags.at(static_cast<std::size_t>(mode));
}

struct stat status_of(const File& file) {
    struct stat status {};
    if (::fstat(file.descriptor(), &status) != 0) fail_to("inspect", file.path());
    return status;
}

fs::path folder_of(const fs::path& path) {
    return path.has_parent_path() ? path.parent_path() : ".";
}

/// The file to replace in order to write `path`, which may be a link. Nothing for a device, a pipe
/// or an open descriptor such as /dev/stdout: those must be written in place.
std::optional<fs::path> replaceable_file(fs::path path) {
    constexpr int most_links = 40;
    std::error_code ignored;
    if (fs::is_other(fs::status(path, ignored))) return std::nullopt;
    for (int hop = 0; hop < most_links && fs::is_symlink(path, ignored); ++hop) {
        if (fs::canonical(folder_of(path), ignored).string().starts_with("/proc/"))
            return std::nullopt;
        path = folder_of(path) / fs::read_symlink(path, ignored);
    }
    return path;
}

}  // namespace

File::File(fs::path path, Mode mode, const Audience& audience)
    : path_(std::move(path)),
      descriptor_(
          ::open(path_.c_str(), flags_for(mode) | O_CLOEXEC, audience.mode_in(folder_of(path_)))) {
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

std::string File::stamp() const {
    const struct stat status = status_of(*this);
    return fmt::format("{} {}.{}", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

bool File::is_seekable_from_start() const {
    return is_regular() && ::lseek(descriptor_, 0, SEEK_CUR) == 0;
}

std::optional<std::size_t> File::read_some(std::span<char> bytes) const {
    constexpr int patience_ms = 100;
    pollfd request{descriptor_, POLLIN, 0};
    if (::poll(&request, 1, patience_ms) <= 0) return std::nullopt;
    const auto got = ::read(descriptor_, bytes.data(), bytes.size());
    if (got >= 0) return got;
    if (errno != EINTR && errno != EAGAIN) fail_to("read", path_);
    return std::nullopt;
}

std::size_t File::read_some_at(std::uint64_t offset, std::span<char> bytes) const {
    for (;;) {
        const auto got =
            ::pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
        if (got >= 0) return static_cast<std::size_t>(got);
        if (errno != EINTR) fail_to("read", path_);
    }
}

std::shared_ptr<const std::byte> File::map(std::size_t size) const {
    void* const memory =
        ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, descriptor_, 0);
    if (memory == MAP_FAILED) return nullptr;
    return {static_cast<const std::byte*>(memory),
            [memory, size](const std::byte* /*unused*/) { ::munmap(memory, size); }};
}

bool File::try_lock() const {
    return ::flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

void File::seek(std::uint64_t offset) const {
    ::lseek(descriptor_, static_cast<off_t>(offset), SEEK_SET);
}

void File::read_at(std::uint64_t offset, std::span<std::byte> bytes) const {
    while (!bytes.empty()) {
        const std::size_t got =
            read_some_at(offset, {reinterpret_cast<char*>(bytes.data()), bytes.size()});
        if (got == 0) fail("{} ends too early; replace it with a whole copy", path_.string());
        offset += got;
        bytes = bytes.subspan(got);
    }
}

std::string File::bytes_at(std::uint64_t offset, std::size_t count) const {
    std::string bytes(count, '\0');
    read_at(offset, std::as_writable_bytes(std::span(bytes)));
    return bytes;
}

void File::write(std::string_view bytes) const {
    while (!bytes.empty()) {
        const auto written = ::write(descriptor_, bytes.data(), bytes.size());
        if (written < 0 && errno == EINTR) continue;
        if (written < 0) fail_to("write", path_);
        bytes.remove_prefix(static_cast<std::size_t>(written));
    }
}

void File::truncate(std::uint64_t size) const {
    if (::ftruncate(descriptor_, static_cast<off_t>(size)) != 0) fail_to("write", path_);
}

void File::restrict_to(const Audience& audience) const {
    ::fchmod(descriptor_, status_of(*this).st_mode & audience.mode_in(folder_of(path_)));
}

void File::sync() const {
    if (::fdatasync(descriptor_) != 0) fail_to("write", path_);
}

File nameless_file(const fs::path& folder) {
    static std::atomic<unsigned> count = 0;
    const auto path = folder / fmt::format(".earful-{}-{}.spool", ::getpid(), count++);
    File file(path, File::Mode::create, Audience::owner_only());
    ::unlink(path.c_str());
    return file;
}

std::string read_file(const fs::path& path, std::uint64_t limit) {
    const File file(path);
    if (file.size() > limit) {
        fail("{} is larger than the limit of {} bytes; check that it is the right file",
             path.string(), limit);
    }
    return file.bytes_at(0, file.size());
}

void fail_to_write(const fs::path& path) {
    fail_to("write", path);
}

// The user knows nothing of the draft's name, so each failure is told again under the real one.
DraftFile::DraftFile(fs::path path, const Audience& audience, std::string_view tag)
    : path_(std::move(path)), target_(replaceable_file(path_)) {
    if (!target_) {
        file_ = std::make_unique<File>(path_, File::Mode::feed);
        return;
    }
    check_writable(path_);
    static std::atomic<unsigned> serial{0};
    const std::string own =
        tag.empty() ? fmt::format("{}-{}", ::getpid(), serial++) : std::string(tag);
    const fs::path draft = folder_of(*target_) / fmt::format(".earful-{}.part", own);
    ::unlink(draft.c_str());  // One that a crash left may be open to more people.
    try {
        file_ = std::make_unique<File>(draft, File::Mode::create, audience);
    } catch (const Error&) {
        fail_to_write(path_);
    }
    if (struct stat old{}; ::stat(target_->c_str(), &old) == 0) {
        // A private file stays private.
        ::fchmod(file_->descriptor(), old.st_mode & (audience.mode_in(folder_of(draft)) | 0111U));
    }
}

DraftFile::~DraftFile() {
    if (target_) ::unlink(file_->path().c_str());
}

void DraftFile::write(std::string_view bytes) const try {
    file_->write(bytes);
} catch (const Error&) {
    fail_to_write(path_);
}

void DraftFile::commit() {
    if (target_ && ::fdatasync(file_->descriptor()) != 0) fail_to_write(path_);
    commit_unsynced();
}

void DraftFile::commit_unsynced() {
    if (target_ && ::rename(file_->path().c_str(), target_->c_str()) != 0) fail_to_write(path_);
    target_.reset();
}

void write_file_atomically(const fs::path& path, std::string_view bytes, const Audience& audience) {
    DraftFile draft(path, audience);
    draft.write(bytes);
    draft.commit();
}

void check_writable(const fs::path& path) {
    const auto target = replaceable_file(path);
    if (!target) return;
    std::error_code error;
    if (fs::is_directory(*target, error)) fail_to("write", path, EISDIR);
    if (error.value() == ENAMETOOLONG) fail_to("write", path, ENAMETOOLONG);
    if (::access((folder_of(*target) / ".").c_str(), W_OK) != 0) fail_to("write", path);
}

void check_folder_writable(const fs::path& path) {
    fs::path existing = path;
    while (!is_there(existing) && existing != folder_of(existing)) existing = folder_of(existing);
    if (::access((existing / ".").c_str(), W_OK) != 0) fail_to("write in the folder", path);
}

bool is_file(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

bool is_folder(const fs::path& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

bool is_there(const fs::path& path) {
    std::error_code ignored;
    return fs::exists(path, ignored);
}

bool is_name_taken(const fs::path& path) {
    std::error_code ignored;
    return fs::exists(fs::symlink_status(path, ignored));
}

void create_folder(const fs::path& path) {
    std::error_code error;
    fs::create_directories(path, error);
    if (error) fail_to("create the folder", path, error.value());
}

std::uint64_t serial_number_of(const fs::path& path) {
    struct stat status {};
    ::stat(path.c_str(), &status);
    return status.st_ino;
}

fs::path real_path(const fs::path& path) {
    std::error_code ignored;
    return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

fs::path backup_path(const fs::path& path) {
    fs::path backup = path.string() + ".bak";
    for (int number = 2; is_there(backup); ++number)
        backup = fmt::format("{}.bak{}", path.string(), number);
    return backup;
}

}  // namespace earful
