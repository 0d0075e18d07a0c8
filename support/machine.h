#pragma once

#include <cstddef>
#include <cstdint>

// What this process may use of the machine, given its cgroup's limits.
namespace earful {

/// Also within its affinity mask.
std::size_t usable_cores();

/// In bytes, without swap, and whether or not other programs hold it now.
std::uint64_t usable_memory();

}  // namespace earful
