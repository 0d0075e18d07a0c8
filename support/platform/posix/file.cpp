#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>

#include "support/error.h"
#include "support/platform/file_calls.h"

namespace earful {
namespace fs = std::filesystem;
namespace {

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

}  // namespace

File::File(fs::path path, Mode mode, const Audience& audience)
    : path_(std::move(path)),
      descriptor_(
          ::open(path_.c_str(), flags_for(mode) | O_CLOEXEC, audience.mode_in(folder_of(path_)))) {
    if (descriptor_ < 0) fail_to("open", path_);
}

File File::standard_input() {
    File file = adopted(::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), "standard input");
    if (file.descriptor_ < 0) fail_to("open", file.path_);
    return file;
}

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

std::uintmax_t remove_tree(const fs::path& path, std::error_code& error) {
    return fs::remove_all(path, error);
}

std::uint64_t serial_number_of(const fs::path& path) {
    struct stat status {};
    ::stat(path.c_str(), &status);
    return status.st_ino;
}

void make_shortcut(const fs::path& name, const fs::path& target) {
    fs::create_symlink(target, name);
}

fs::path target_of_shortcut(const fs::path& name) {
    std::error_code ignored;
    return fs::read_symlink(name, ignored);
}

unsigned process_id() {
    return static_cast<unsigned>(::getpid());
}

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

void keep_permissions(const fs::path& old, const File& draft, const Audience& audience) {
    if (struct stat status{}; ::stat(old.c_str(), &status) == 0)
        ::fchmod(draft.descriptor(), status.st_mode & (audience.mode_in(folder_of(old)) | 0111U));
}

bool move_over(const fs::path& from, const fs::path& to) {
    return ::rename(from.c_str(), to.c_str()) == 0;
}

bool may_write_in(const fs::path& folder) {
    return ::access((folder / ".").c_str(), W_OK) == 0;
}

}  // namespace earful
