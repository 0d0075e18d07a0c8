#include "support/platform/memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <memory>
#include <new>

namespace earful {
namespace {

constexpr std::size_t cache_line = 64;
constexpr std::size_t huge_page = std::size_t{2} << 20U;

/// In the heap, small blocks settle between large ones, and over hours it grows by half.
bool is_mapped([[maybe_unused]] std::size_t bytes) {
#ifdef __SANITIZE_ADDRESS__
    return false;  // Only the heap's bounds are checked.
#else
    return bytes >= huge_page;
#endif
}

}  // namespace

void require_address_space(std::size_t bytes) {
    void* room = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED) throw std::bad_alloc();
    ::munmap(room, bytes);
}

void* allocate_aligned(std::size_t bytes) {
    void* memory = nullptr;
    if (!is_mapped(bytes)) {
        if (::posix_memalign(&memory, cache_line, bytes) != 0) throw std::bad_alloc();
        return memory;
    }
    // A huge page too much leaves room to start on a boundary, and both ends are then given back.
    std::size_t room = bytes + huge_page;
    memory = ::mmap(nullptr, room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    void* const mapped = memory;
    std::align(huge_page, bytes, memory, room);
    if (memory != mapped) ::munmap(mapped, bytes + huge_page - room);
    const auto page = static_cast<std::size_t>(::getpagesize());
    const std::size_t whole = (bytes + page - 1) / page * page;
    if (room > whole) ::munmap(static_cast<char*>(memory) + whole, room - whole);
    // Faulting in small pages takes longer than computing what goes in them. Advice may be refused.
    ::madvise(memory, bytes - bytes % huge_page, MADV_HUGEPAGE);
    return memory;
}

void free_aligned(void* memory, std::size_t bytes) noexcept {
    if (is_mapped(bytes)) {
        ::munmap(memory, bytes);
    } else {
        std::free(memory);
    }
}

}  // namespace earful
