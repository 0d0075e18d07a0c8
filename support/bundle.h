#pragma once

#include <filesystem>

#include "support/platform/shared_library.h"

// The wheel and the Windows zip carry files that other builds take from the system.
namespace earful {

#ifdef EARFUL_BUNDLED
inline constexpr bool has_bundle = true;
#else
inline constexpr bool has_bundle = false;
#endif

inline std::filesystem::path in_bundle(const std::filesystem::path& name) {
    return folder_of_own_code() / "bundled" / name;
}

}  // namespace earful
