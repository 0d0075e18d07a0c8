#pragma once

#include <filesystem>
#include <string>

#include "models/checkpoint/tensor.h"
#include "support/json_depth.h"

// A guard for a model's JSON files, which come from strangers.
namespace earful {

/// Gives back `text`, which is from `path`, once it is safe to parse.
inline std::string shallow_json(std::string text, const std::filesystem::path& path) {
    if (is_nested_too_deeply(text))
        fail_damaged(path, "is nested more than " + std::to_string(deepest_json) + " deep");
    return text;
}

}  // namespace earful
