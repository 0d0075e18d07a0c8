#include <aclapi.h>
#include <fcntl.h>
#include <sddl.h>

#include <array>
#include <atomic>
#include <mutex>
#include <thread>

#include "support/error.h"
#include "support/platform/file_calls.h"
#include "support/platform/windows/handles.h"

namespace earful {
namespace fs = std::filesystem;
namespace {

/// As on other systems, a file that is open can still be read, renamed and deleted.
constexpr DWORD shared = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
constexpr std::size_t largest_transfer = 1U << 30U;

/// Sets `errno` from Windows's latest error, and returns it.
int last_errno() {
    switch (::GetLastError()) {
        case ERROR_FILE_NOT_FOUND:
        case ERROR_PATH_NOT_FOUND:
        case ERROR_INVALID_NAME:
        case ERROR_BAD_NETPATH:
            return errno = ENOENT;
        case ERROR_FILE_EXISTS:
        case ERROR_ALREADY_EXISTS:
            return errno = EEXIST;
        case ERROR_ACCESS_DENIED:
        case ERROR_WRITE_PROTECT:
            return errno = EACCES;
        case ERROR_SHARING_VIOLATION:
        case ERROR_LOCK_VIOLATION:
            return errno = EBUSY;
        case ERROR_DISK_FULL:
        case ERROR_HANDLE_DISK_FULL:
            return errno = ENOSPC;
        case ERROR_FILENAME_EXCED_RANGE:
            return errno = ENAMETOOLONG;
        default:
            return errno = EIO;
    }
}

/// An access list for the owner and the system, which inherits nothing from the folder.
LocalMemory private_security() {
    void* descriptor = nullptr;
    HANDLE token = nullptr;
    alignas(TOKEN_USER) std::array<char, sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE> user{};
    DWORD size = 0;
    char* name = nullptr;
    ::OpenProcessToken(::GetCurrentProcess(), TOKEN_QUERY, &token);
    if (::GetTokenInformation(token, TokenUser, user.data(), user.size(), &size))
        ::ConvertSidToStringSidA(reinterpret_cast<TOKEN_USER*>(user.data())->User.Sid, &name);
    ::CloseHandle(token);
    const LocalMemory held(name, ::LocalFree);
    if (name == nullptr || !::ConvertStringSecurityDescriptorToSecurityDescriptorA(
                               fmt::format("D:P(A;;FA;;;{})(A;;FA;;;SY)", name).c_str(),
                               SDDL_REVISION_1, &descriptor, nullptr))
        fail(
            "Windows does not say who this user is, so no private file can be made; sign in again");
    return {descriptor, ::LocalFree};
}

bool is_private(const Audience& audience) {
    return audience.mode_in({}) == 0600;
}

int open_descriptor(const fs::path& path, File::Mode mode, const Audience& audience, DWORD flags) {
    constexpr DWORD both = GENERIC_READ | GENERIC_WRITE;
    struct Way {
        DWORD access;
        DWORD disposition;
        int flags;
    };
    constexpr std::array<Way, 6> ways{{{GENERIC_READ, OPEN_EXISTING, _O_RDONLY},
                                       {GENERIC_READ, OPEN_EXISTING, _O_RDONLY},
                                       {both, OPEN_ALWAYS, 0},
                                       {both, OPEN_ALWAYS, _O_APPEND},
                                       {both, CREATE_NEW, 0},
                                       {GENERIC_WRITE, OPEN_EXISTING, 0}}};
    const Way way = ways.at(static_cast<std::size_t>(mode));
    const LocalMemory security =
        is_private(audience) ? private_security() : LocalMemory(nullptr, ::LocalFree);
    SECURITY_ATTRIBUTES attributes{sizeof attributes, security.get(), FALSE};
    const HANDLE handle = ::CreateFileW(path.c_str(), way.access, shared, &attributes,
                                        way.disposition, flags, nullptr);
    if (handle == INVALID_HANDLE_VALUE) {
        const int code = last_errno();
        fail_to("open", path, is_folder(path) ? EISDIR : code);
    }
    const int descriptor = ::_open_osfhandle(reinterpret_cast<std::intptr_t>(handle), way.flags);
    if (descriptor < 0) {
        ::CloseHandle(handle);
        fail_to("open", path, EMFILE);
    }
    return descriptor;
}

BY_HANDLE_FILE_INFORMATION status_of(const File& file) {
    BY_HANDLE_FILE_INFORMATION status{};
    if (file.is_regular() && !::GetFileInformationByHandle(handle_of(file.descriptor()), &status))
        fail_to("inspect", file.path(), last_errno());
    return status;
}

std::uint64_t joined(DWORD high, DWORD low) {
    return std::uint64_t{high} << 32U | low;
}

/// A read at an offset moves the position here, so it must put that back before anyone writes.
std::mutex& position_mutex(int descriptor) {
    static std::array<std::mutex, 64> mutexes;
    return mutexes.at(static_cast<std::size_t>(descriptor) % mutexes.size());
}

OVERLAPPED at_offset(std::uint64_t offset) {
    OVERLAPPED place{};
    place.Offset = static_cast<DWORD>(offset);
    place.OffsetHigh = static_cast<DWORD>(offset >> 32U);
    return place;
}

DWORD portion_of(std::size_t bytes) {
    return static_cast<DWORD>(std::min(bytes, largest_transfer));
}

/// A pipe cannot be waited on. One that cannot be looked into is read, which waits.
bool has_news_soon(HANDLE pipe) {
    for (int tries = 0; tries < 10; ++tries) {
        if (DWORD waiting = 0;
            !::PeekNamedPipe(pipe, nullptr, 0, nullptr, &waiting, nullptr) || waiting > 0)
            return true;
        ::Sleep(tries == 0 ? 0 : 10);
    }
    return false;
}

void make_private(const fs::path& path) {
    const LocalMemory security = private_security();
    ::SetFileSecurityW(path.c_str(),
                       DACL_SECURITY_INFORMATION | PROTECTED_DACL_SECURITY_INFORMATION,
                       security.get());
}

}  // namespace

File::File(fs::path path, Mode mode, const Audience& audience)
    : path_(std::move(path)),
      descriptor_(open_descriptor(path_, mode, audience, FILE_ATTRIBUTE_NORMAL)) {}

File File::standard_input() {
    File file = adopted(::_dup(0), "standard input");
    if (file.descriptor_ < 0) fail_to("open", file.path_);
    return file;
}

File::~File() {
    if (descriptor_ >= 0) ::_close(descriptor_);
}

bool File::is_regular() const {
    return ::GetFileType(handle_of(descriptor_)) == FILE_TYPE_DISK;
}

std::uint64_t File::size() const {
    const auto status = status_of(*this);
    return joined(status.nFileSizeHigh, status.nFileSizeLow);
}

std::string File::stamp() const {
    const FILETIME time = status_of(*this).ftLastWriteTime;
    return fmt::format("{} {}", size(), joined(time.dwHighDateTime, time.dwLowDateTime));
}

bool File::is_seekable_from_start() const {
    return is_regular() && ::_telli64(descriptor_) == 0;
}

std::optional<std::size_t> File::read_some(std::span<char> bytes) const {
    const HANDLE handle = handle_of(descriptor_);
    if (::GetFileType(handle) == FILE_TYPE_PIPE && !has_news_soon(handle)) return std::nullopt;
    DWORD got = 0;
    if (!::ReadFile(handle, bytes.data(), portion_of(bytes.size()), &got, nullptr) &&
        ::GetLastError() != ERROR_BROKEN_PIPE)
        fail_to("read", path_, last_errno());
    return got;
}

std::size_t File::read_some_at(std::uint64_t offset, std::span<char> bytes) const {
    const std::scoped_lock lock(position_mutex(descriptor_));
    const std::int64_t position = ::_telli64(descriptor_);
    OVERLAPPED place = at_offset(offset);
    DWORD got = 0;
    if (!::ReadFile(handle_of(descriptor_), bytes.data(), portion_of(bytes.size()), &got, &place) &&
        ::GetLastError() != ERROR_HANDLE_EOF)
        fail_to("read", path_, last_errno());
    ::_lseeki64(descriptor_, position, SEEK_SET);
    return got;
}

std::shared_ptr<const std::byte> File::map(std::size_t size) const {
    const HANDLE mapping =
        ::CreateFileMappingW(handle_of(descriptor_), nullptr, PAGE_READONLY, 0, 0, nullptr);
    if (mapping == nullptr) return nullptr;
    const void* memory = ::MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, size);
    ::CloseHandle(mapping);
    if (memory == nullptr) return nullptr;
    return {static_cast<const std::byte*>(memory), ::UnmapViewOfFile};
}

bool File::try_lock() const {
    // A lock bars reading here, so it is on a byte that no file reaches.
    OVERLAPPED place = at_offset(std::uint64_t{1} << 62U);
    return ::LockFileEx(handle_of(descriptor_), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY,
                        0, 1, 0, &place) ||
           ::GetLastError() != ERROR_LOCK_VIOLATION;
}

void File::seek(std::uint64_t offset) const {
    const std::scoped_lock lock(position_mutex(descriptor_));
    ::_lseeki64(descriptor_, static_cast<std::int64_t>(offset), SEEK_SET);
}

void File::write(std::string_view bytes) const {
    const std::scoped_lock lock(position_mutex(descriptor_));
    while (!bytes.empty()) {
        const int written = ::_write(descriptor_, bytes.data(), portion_of(bytes.size()));
        if (written < 0) fail_to("write", path_);
        bytes.remove_prefix(static_cast<std::size_t>(written));
    }
}

void File::truncate(std::uint64_t size) const {
    FILE_END_OF_FILE_INFO end{};
    end.EndOfFile.QuadPart = static_cast<LONGLONG>(size);
    if (!::SetFileInformationByHandle(handle_of(descriptor_), FileEndOfFileInfo, &end, sizeof end))
        fail_to("write", path_, last_errno());
}

void File::restrict_to(const Audience& audience) const {
    if (is_private(audience)) make_private(path_);
}

void File::sync() const {
    if (!::FlushFileBuffers(handle_of(descriptor_))) fail_to("write", path_, last_errno());
}

File nameless_file(const fs::path& folder) {
    static std::atomic<unsigned> count = 0;
    File file;
    file.path_ = folder / fmt::format(".earful-{}-{}.spool", process_id(), count++);
    file.descriptor_ = open_descriptor(file.path_, File::Mode::create, Audience::owner_only(),
                                       FILE_ATTRIBUTE_HIDDEN | FILE_FLAG_DELETE_ON_CLOSE);
    return file;
}

// GCC's remove_all never ends while a deleted file is still listed. It also takes a link to a
// folder for that folder.
std::uintmax_t remove_tree(const fs::path& path, std::error_code& error) {
    std::uintmax_t count = 0;
    const DWORD kind = ::GetFileAttributesW(path.c_str());
    if ((kind & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT)) ==
        FILE_ATTRIBUTE_DIRECTORY) {
        const std::vector<fs::path> inside(fs::directory_iterator(path, error), {});
        for (const fs::path& one : inside) count += remove_tree(one, error);
    }
    return count + (fs::remove(path, error) ? 1 : 0);
}

std::uint64_t serial_number_of(const fs::path& path) {
    const HANDLE handle = ::CreateFileW(path.c_str(), 0, shared, nullptr, OPEN_EXISTING,
                                        FILE_FLAG_BACKUP_SEMANTICS, nullptr);
    BY_HANDLE_FILE_INFORMATION status{};
    ::GetFileInformationByHandle(handle, &status);
    ::CloseHandle(handle);
    return joined(status.nFileIndexHigh, status.nFileIndexLow);
}

// Only administrators may make links.
void make_shortcut(const fs::path& name, const fs::path& target) {
    write_file_atomically(name, target.string(), {});
}

fs::path target_of_shortcut(const fs::path& name) try {
    constexpr std::uint64_t longest_path = 1U << 17U;
    return read_file(name, longest_path);
} catch (const std::runtime_error&) {
    return {};
}

unsigned process_id() {
    return ::GetCurrentProcessId();
}

std::optional<fs::path> replaceable_file(fs::path path) {
    // Windows turns the name of a device, such as NUL, into this form.
    std::error_code ignored;
    if (fs::absolute(path, ignored).native().starts_with(LR"(\\.\)")) return std::nullopt;
    return path;
}

void keep_permissions(const fs::path& old, const File& draft, const Audience& /*audience*/) {
    draft.restrict_to(Audience::of(old));
}

bool move_over(const fs::path& from, const fs::path& to) {
    // A virus scanner holds each new file for a moment.
    for (int tries = 0; tries < 20; ++tries) {
        if (::MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING)) return true;
        if (const int code = last_errno(); code != EACCES && code != EBUSY) break;
        ::Sleep(50);
    }
    return false;
}

bool may_write_in(const fs::path& folder) {
    if (!is_folder(folder)) {
        errno = is_there(folder) ? ENOTDIR : ENOENT;
        return false;
    }
    const HANDLE handle = ::CreateFileW(folder.c_str(), FILE_ADD_FILE, shared, nullptr,
                                        OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
    if (handle == INVALID_HANDLE_VALUE) return last_errno() == EBUSY;
    return ::CloseHandle(handle) != 0;
}

}  // namespace earful
