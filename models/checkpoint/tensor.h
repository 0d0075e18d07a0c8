#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/platform/file.h"

// One tensor of a checkpoint, which is read only when it is needed.
namespace earful {

enum class ElementType : std::uint8_t { f32, f16, bf16, other };

using Shape = std::vector<std::size_t>;

/// The product of the sizes, or nothing if it is absurd.
std::optional<std::size_t> element_count(const Shape& shape);

/// Throws the Error for a weights file that cannot be used.
[[noreturn]] void fail_damaged(const std::filesystem::path& path, std::string_view cause);

/// Contiguous little-endian values, still in their file or already in memory.
struct Tensor {
    Shape shape;
    ElementType type = ElementType::other;
    std::shared_ptr<const File> file;
    std::shared_ptr<const std::string> memory;  ///< If set, holds the values instead.
    std::uint64_t offset = 0;                   ///< In bytes.

    /// Converts the elements from `first` on. Safe from many threads at once.
    void read(std::size_t first, std::span<float> values) const;
};

using TensorIndex = std::map<std::string, Tensor>;

}  // namespace earful
