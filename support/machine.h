#pragma once

#include <cstddef>
#include <cstdint>

// What this process may use of the machine, given its cgroup's limits.
namespace earful {

/// Also within its affinity mask.
std::size_t usable_cores();

/// In bytes, without swap, and whether or not other programs hold it now.
std::uint64_t usable_memory();

/// glibc would soon serve whole windows of audio from its heap, where the words that are kept
/// between them stop it from ever shrinking. A program calls this before it starts a thread.
void keep_large_blocks_off_the_heap();

}  // namespace earful
