#pragma once

#include <cstdint>

namespace earful {

/// An index into a model's vocabulary.
using Token = std::uint32_t;

}  // namespace earful
