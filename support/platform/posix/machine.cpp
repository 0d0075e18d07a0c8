#include "support/platform/machine.h"

#include <malloc.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

#include "support/text.h"

namespace earful {
namespace fs = std::filesystem;
namespace {

bool lists(const std::string& names, const std::string& name) {
    return std::ranges::count(split(names, ','), name) > 0;
}

/// This process's group in the version 1 hierarchy that has `controller`, or with none, in
/// version 2.
fs::path own_cgroup(const fs::path& root, const std::string& controller) {
    std::ifstream membership(root / "proc/self/cgroup");
    for (std::string id, controllers, group; std::getline(membership, id, ':') &&
                                             std::getline(membership, controllers, ':') &&
                                             std::getline(membership, group);) {
        if (controller.empty() ? controllers.empty() : lists(controllers, controller)) return group;
    }
    return "/";
}

/// The folders of this process's cgroup and of its parents, in either version. A container mounts
/// only its own part of a hierarchy.
std::vector<fs::path> cgroups(const fs::path& root, const std::string& controller) {
    std::vector<fs::path> folders;
    std::ifstream mounts(root / "proc/self/mountinfo");
    for (std::string line; std::getline(mounts, line);) {
        const auto fields = split(line, ' ');
        const auto dash = std::ranges::find(fields, "-");
        if (dash - fields.begin() < 6 || fields.end() - dash < 4) continue;
        const bool is_version_1 = dash[1] == "cgroup" && lists(dash[3], controller);
        if (!is_version_1 && dash[1] != "cgroup2") continue;
        folders.push_back(root / fs::path(fields[4]).relative_path());
        const fs::path own = own_cgroup(root, is_version_1 ? controller : "");
        for (const fs::path& step : own.lexically_relative(fields[3])) {
            if (step == "..") break;
            folders.push_back(folders.back() / step);
        }
    }
    return folders;
}

/// What `ulimit -v` and `ulimit -d` leave.
std::uint64_t unmapped_allowance() {
    std::uint64_t mapped = 0;
    std::uint64_t skipped = 0;
    std::uint64_t data = 0;
    std::ifstream("/proc/self/statm") >> mapped >> skipped >> skipped >> skipped >> skipped >> data;
    std::uint64_t left = RLIM_INFINITY;
    for (const auto& [resource, pages] : {std::pair(RLIMIT_AS, mapped), {RLIMIT_DATA, data}}) {
        const std::uint64_t used = pages * static_cast<std::uint64_t>(::getpagesize());
        if (rlimit limit{}; ::getrlimit(resource, &limit) == 0)
            left = std::min(left, limit.rlim_cur - std::min<std::uint64_t>(limit.rlim_cur, used));
    }
    return left;
}

}  // namespace

CgroupLimits cgroup_limits(const fs::path& root) {
    CgroupLimits limits;
    for (const fs::path& group : cgroups(root, "cpu")) {
        std::int64_t quota = 0;
        std::int64_t period = 0;
        if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
            std::ifstream(group / "cpu.cfs_quota_us") >> quota;
            std::ifstream(group / "cpu.cfs_period_us") >> period;
        }
        if (quota > 0 && period > 0)
            limits.cores =
                std::min(limits.cores, static_cast<std::size_t>((quota + period - 1) / period));
    }
    for (const fs::path& group : cgroups(root, "memory")) {
        for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
            if (std::uint64_t bytes = 0; std::ifstream(group / name) >> bytes)
                limits.memory = std::min(limits.memory, bytes);
        }
    }
    return limits;
}

std::size_t usable_cores() {
    std::size_t cores = std::thread::hardware_concurrency();
    cpu_set_t allowed;
    if (::sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        cores = static_cast<std::size_t>(CPU_COUNT(&allowed));
    }
    return std::max<std::size_t>(1, std::min(cores, cgroup_limits().cores));
}

std::uint64_t usable_memory() {
    const auto installed =
        static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE));
    return std::min({installed, cgroup_limits().memory, unmapped_allowance()});
}

void keep_large_blocks_off_the_heap() {
#ifdef M_MMAP_THRESHOLD
    ::mallopt(M_MMAP_THRESHOLD, 512 * 1024);
#endif
}

}  // namespace earful
