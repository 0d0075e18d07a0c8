#include "models/kernels/buffer.h"

#include <sys/mman.h>

#include <new>

namespace earful {

void* allocate_aligned(std::size_t bytes) {
    constexpr std::size_t cache_line = 64;
    constexpr std::size_t huge_page = std::size_t{2} << 20U;
    const bool large = bytes >= huge_page;
    void* memory = nullptr;
    if (::posix_memalign(&memory, large ? huge_page : cache_line, bytes) != 0) {
        throw std::bad_alloc();
    }
    // Faulting in small pages takes longer than computing what goes in them. Advice may be refused.
    if (large) ::madvise(memory, bytes - bytes % huge_page, MADV_HUGEPAGE);
    return memory;
}

}  // namespace earful
