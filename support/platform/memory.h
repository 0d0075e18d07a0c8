#pragma once

#include <cstddef>

// Large blocks of memory, straight from the system.
namespace earful {

/// Cache-line aligned memory. Large blocks ask for huge pages, and go back to the system when
/// freed.
void* allocate_aligned(std::size_t bytes);
void free_aligned(void* memory, std::size_t bytes) noexcept;

/// Throws std::bad_alloc unless so much more could be mapped.
void require_address_space(std::size_t bytes);

}  // namespace earful
