#pragma once

#include <variant>

#include "models/layers/key_value_cache.h"
#include "support/platform/file.h"

namespace earful {

/// Keys and values that are only copied from, by any number of threads. They may be left in a file
/// that starts with a cache's `bytes`, where they take none of the process's memory.
class FrozenCache {
public:
    explicit FrozenCache(KeyValueCache cache) : contents_(std::move(cache)) {}
    explicit FrozenCache(File file) : contents_(std::move(file)) {}

    /// As `KeyValueCache::copy_from`.
    void copy_to(KeyValueCache& cache, std::size_t own_layer, std::size_t layer,
                 std::size_t first_frame) const {
        std::visit([&](const auto& own) { cache.copy_from(own, own_layer, layer, first_frame); },
                   contents_);
    }

private:
    std::variant<KeyValueCache, File> contents_;
};

}  // namespace earful
