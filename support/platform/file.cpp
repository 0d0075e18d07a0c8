#include "support/platform/file.h"

#include <atomic>
#include <cerrno>

#include "support/error.h"
#include "support/platform/file_calls.h"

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
        case EBUSY:
            return "close the program that has it open";
        default:
            return means_no_room(code) ? "free some space and try again"
                                       : "check the file and its disk";
    }
}

}  // namespace

File File::adopted(int descriptor, fs::path name) {
    File file;
    file.path_ = std::move(name);
    file.descriptor_ = descriptor;
    return file;
}

bool means_no_room(int code) {
#ifdef EDQUOT
    if (code == EDQUOT) return true;
#endif
    return code == ENOSPC || code == EFBIG;
}

void fail_to(std::string_view action, const fs::path& path, int code) {
    const std::string message = fmt::format("cannot {} {}: {}; {}", action, path.string(),
                                            describe_errno(code), remedy_for(code));
    if (means_no_room(code)) throw DiskFull(message);
    throw Error(message);
}

fs::path folder_of(const fs::path& path) {
    return path.has_parent_path() ? path.parent_path() : ".";
}

File::File(File&& other) noexcept
    : path_(std::move(other.path_)), descriptor_(std::exchange(other.descriptor_, -1)) {}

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
        tag.empty() ? fmt::format("{}-{}", process_id(), serial++) : std::string(tag);
    const fs::path draft = folder_of(*target_) / fmt::format(".earful-{}.part", own);
    std::error_code ignored;
    fs::remove(draft, ignored);  // One that a crash left may be open to more people.
    try {
        file_ = std::make_unique<File>(draft, File::Mode::create, audience);
    } catch (const Error&) {
        fail_to_write(path_);
    }
    keep_permissions(*target_, *file_, audience);
}

DraftFile::~DraftFile() {
    if (std::error_code ignored; target_) fs::remove(file_->path(), ignored);
}

void DraftFile::write(std::string_view bytes) const try {
    file_->write(bytes);
} catch (const Error&) {
    fail_to_write(path_);
}

void DraftFile::commit() {
    try {
        if (target_) file_->sync();
    } catch (const Error&) {
        fail_to_write(path_);
    }
    commit_unsynced();
}

void DraftFile::commit_unsynced() {
    if (target_ && !move_over(file_->path(), *target_)) fail_to_write(path_);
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
    if (error == std::errc::filename_too_long) fail_to("write", path, ENAMETOOLONG);
    if (!may_write_in(folder_of(*target))) fail_to("write", path);
}

void check_folder_writable(const fs::path& path) {
    fs::path existing = path;
    while (!is_there(existing) && existing != folder_of(existing)) existing = folder_of(existing);
    if (!may_write_in(existing)) fail_to("write in the folder", path);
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

void move_file(const fs::path& from, const fs::path& to) {
    if (!move_over(from, to)) fail_to_write(to);
}

void create_folder(const fs::path& path) {
    std::error_code error;
    fs::create_directories(path, error);
    if (error) fail_to("create the folder", path, error.default_error_condition().value());
}

fs::path real_path(const fs::path& path) {
    std::error_code ignored;
    return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

namespace {

fs::path numbered_backup(const fs::path& path, std::size_t number) {
    return fmt::format("{}.bak{}", path.string(), number > 1 ? std::to_string(number) : "");
}

}  // namespace

std::vector<fs::path> backups_of(const fs::path& path) {
    std::vector<fs::path> backups;
    while (is_there(numbered_backup(path, backups.size() + 1)))
        backups.push_back(numbered_backup(path, backups.size() + 1));
    return backups;
}

fs::path backup_path(const fs::path& path) {
    return numbered_backup(path, backups_of(path).size() + 1);
}

}  // namespace earful
