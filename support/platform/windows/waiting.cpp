#include "support/platform/waiting.h"

#include <windows.h>

namespace earful {

void wait_at_address(const void* value, const void* old, std::size_t bytes) {
    ::WaitOnAddress(const_cast<void*>(value), const_cast<void*>(old), bytes, INFINITE);
}

void wake_at_address(const void* value) {
    ::WakeByAddressAll(const_cast<void*>(value));
}

}  // namespace earful
