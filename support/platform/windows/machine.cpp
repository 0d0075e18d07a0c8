#include "support/platform/machine.h"

#include <windows.h>

#include <algorithm>
#include <bit>

namespace earful {

CgroupLimits cgroup_limits(const std::filesystem::path& /*root*/) {
    return {};
}

std::size_t usable_cores() {
    DWORD_PTR allowed = 0;
    DWORD_PTR all = 0;
    ::GetProcessAffinityMask(::GetCurrentProcess(), &allowed, &all);
    return static_cast<std::size_t>(std::max(1, std::popcount(allowed)));
}

std::uint64_t usable_memory() {
    MEMORYSTATUSEX status{};
    status.dwLength = sizeof status;
    ::GlobalMemoryStatusEx(&status);
    return status.ullTotalPhys;
}

// Windows's heap maps large blocks apart by itself.
void keep_large_blocks_off_the_heap() {}

}  // namespace earful
