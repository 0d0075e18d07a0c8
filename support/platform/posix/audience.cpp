#include "support/platform/audience.h"

#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>

#include "support/platform/file.h"

namespace earful {
namespace {

/// With an access list, the group's bits are only a ceiling for the people that it names.
std::optional<unsigned> group_with(mode_t permission, const char* path, const struct stat& status) {
    if ((status.st_mode & permission) == 0 ||
        ::getxattr(path, "system.posix_acl_access", nullptr, 0) >= 0)
        return std::nullopt;
    return status.st_gid;
}

}  // namespace

Audience Audience::of(const std::filesystem::path& source) {
    const char* path = source == "-" ? "/dev/stdin" : source.c_str();
    struct stat status {};
    if (::stat(path, &status) != 0 || (!S_ISREG(status.st_mode) && !S_ISFIFO(status.st_mode)))
        return {};
    Audience audience = owner_only();
    if ((status.st_mode & S_IRGRP) == 0) return audience;
    audience.has_everyone_ = (status.st_mode & S_IROTH) != 0;
    audience.group_ = group_with(S_IRGRP, path, status);
    for (auto folder = real_path(path).parent_path(); folder.has_relative_path();
         folder = folder.parent_path()) {
        if (::stat(folder.c_str(), &status) == 0 && (status.st_mode & S_IXOTH) == 0)
            audience.fences_.push_back({folder, group_with(S_IXGRP, folder.c_str(), status)});
    }
    return audience;
}

unsigned Audience::mode_in(const std::filesystem::path& folder) const {
    std::vector<std::optional<unsigned>> groups;
    if (!has_everyone_) groups.push_back(group_);
    const std::filesystem::path place = fences_.empty() ? folder : real_path(folder / ".");
    for (const Fence& fence : fences_) {
        if (std::ranges::mismatch(fence.folder, place).in1 != fence.folder.end())
            groups.push_back(fence.group);
    }
    if (groups.empty()) return 0666;
    struct stat status {};
    const bool inherits = ::stat(folder.c_str(), &status) == 0 && (status.st_mode & S_ISGID) != 0;
    const std::optional<unsigned> own = inherits ? status.st_gid : ::getegid();
    return std::ranges::count(groups, own) == std::ssize(groups) ? 0660 : 0600;
}

}  // namespace earful
