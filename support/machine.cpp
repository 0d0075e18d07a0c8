#include "support/machine.h"

#include <malloc.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

namespace earful {
namespace {

/// The folders of this process's cgroup and of its parents.
std::vector<std::filesystem::path> cgroups() {
    std::ifstream membership("/proc/self/cgroup");
    std::string line;
    while (std::getline(membership, line) && !line.starts_with("0::/")) {
    }
    std::vector<std::filesystem::path> folders;
    std::filesystem::path group = line.starts_with("0::/") ? line.substr(4) : "";
    for (;; group = group.parent_path()) {
        folders.push_back("/sys/fs/cgroup" / group);
        if (!group.has_relative_path()) return folders;
    }
}

}  // namespace

std::size_t usable_cores() {
    std::size_t cores = std::thread::hardware_concurrency();
    cpu_set_t allowed;
    if (::sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        cores = static_cast<std::size_t>(CPU_COUNT(&allowed));
    }
    for (const auto& group : cgroups()) {
        std::size_t quota = 0;
        std::size_t period = 0;
        if (std::ifstream(group / "cpu.max") >> quota >> period && period > 0)
            cores = std::min(cores, (quota + period - 1) / period);
    }
    return std::max<std::size_t>(1, cores);
}

std::uint64_t usable_memory() {
    auto bytes = static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE));
    for (const auto& group : cgroups()) {
        if (std::uint64_t limit = 0; std::ifstream(group / "memory.max") >> limit)
            bytes = std::min(bytes, limit);
    }
    return bytes;
}

void keep_large_blocks_off_the_heap() {
#ifdef M_MMAP_THRESHOLD
    ::mallopt(M_MMAP_THRESHOLD, 512 * 1024);
#endif
}

}  // namespace earful
