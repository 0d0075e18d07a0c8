#include "support/platform/memory.h"

#include <malloc.h>
#include <windows.h>

#include <algorithm>
#include <new>

namespace earful {

void require_address_space(std::size_t bytes) {
    void* room = ::VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    if (room == nullptr) throw std::bad_alloc();
    ::VirtualFree(room, 0, MEM_RELEASE);
}

// Huge pages need a privilege that users lack.
void* allocate_aligned(std::size_t bytes) {
    constexpr std::size_t cache_line = 64;
    void* memory = ::_aligned_malloc(std::max<std::size_t>(bytes, 1), cache_line);
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
}

void free_aligned(void* memory, std::size_t /*bytes*/) noexcept {
    ::_aligned_free(memory);
}

}  // namespace earful
