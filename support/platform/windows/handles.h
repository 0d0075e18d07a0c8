#pragma once

#include <io.h>
#include <windows.h>

#include <memory>

namespace earful {

inline HANDLE handle_of(int descriptor) {
    return reinterpret_cast<HANDLE>(::_get_osfhandle(descriptor));
}

/// What Windows allocates for its caller to free.
using LocalMemory = std::unique_ptr<void, decltype(&::LocalFree)>;

}  // namespace earful
