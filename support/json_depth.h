#pragma once

#include <string_view>

namespace earful {

inline constexpr int deepest_json = 32;

/// Whether lists and objects lie more than `deepest_json` deep. Ask before parsing a file: copying
/// or comparing a parsed value recurses, and each level takes far more memory than its one byte.
bool is_nested_too_deeply(std::string_view json);

}  // namespace earful
