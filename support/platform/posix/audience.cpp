#include "support/platform/audience.h"

#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

namespace earful {

Audience Audience::of(const std::filesystem::path& source) {
    const char* path = source == "-" ? "/dev/stdin" : source.c_str();
    struct stat status {};
    if (::stat(path, &status) != 0 || !S_ISREG(status.st_mode)) return {};
    Audience audience = owner_only();
    if ((status.st_mode & S_IRGRP) == 0) return audience;
    audience.has_everyone_ = (status.st_mode & S_IROTH) != 0;
    // With an access list, the group's bits are only a ceiling for the people that it names.
    if (::getxattr(path, "system.posix_acl_access", nullptr, 0) < 0)
        audience.group_ = status.st_gid;
    return audience;
}

unsigned Audience::mode_in(const std::filesystem::path& folder) const {
    if (has_everyone_) return 0666;
    struct stat status {};
    const bool inherits = ::stat(folder.c_str(), &status) == 0 && (status.st_mode & S_ISGID) != 0;
    return group_ == (inherits ? status.st_gid : ::getegid()) ? 0660 : 0600;
}

}  // namespace earful
