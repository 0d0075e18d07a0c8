#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <limits>

// What this process may use of the machine, given its cgroup's limits.
namespace earful {

struct CgroupLimits {
    std::size_t cores = std::numeric_limits<std::size_t>::max();
    std::uint64_t memory = std::numeric_limits<std::uint64_t>::max();  ///< In bytes.
};

/// Of cgroups in version 1 or 2. `root` holds `proc` and the mounts.
CgroupLimits cgroup_limits(const std::filesystem::path& root = "/");

/// Also within its affinity mask.
std::size_t usable_cores();

/// In bytes, without swap, and whether or not other programs hold it now. Under a `ulimit`, it is
/// what is left of that.
std::uint64_t usable_memory();

/// glibc would soon serve whole windows of audio from its heap, where the words that are kept
/// between them stop it from ever shrinking. A program calls this before it starts a thread.
void keep_large_blocks_off_the_heap();

}  // namespace earful
