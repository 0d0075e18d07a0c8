#pragma once

#include <cerrno>

#include "support/platform/file.h"

// Between file.cpp and each system's own half of it. Those that return false have set `errno`.
namespace earful {

[[noreturn]] void fail_to(std::string_view action, const std::filesystem::path& path,
                          int code = errno);
std::filesystem::path folder_of(const std::filesystem::path& path);

unsigned process_id();
/// The file to replace in order to write `path`, which may be a link. Nothing for a device, a pipe
/// or an open descriptor such as /dev/stdout: those must be written in place.
std::optional<std::filesystem::path> replaceable_file(std::filesystem::path path);
/// So that a private file stays private when `draft` replaces it.
void keep_permissions(const std::filesystem::path& old, const File& draft,
                      const Audience& audience);
bool move_over(const std::filesystem::path& from, const std::filesystem::path& to);
bool may_write_in(const std::filesystem::path& folder);

}  // namespace earful
