#include "models/checkpoint/tensor.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstring>

#include "models/kernels/cpu.h"
#include "support/error.h"

namespace earful {
namespace {

static_assert(std::endian::native == std::endian::little);

template <class T>
void read_elements(const Tensor& tensor, std::size_t first, std::span<T> elements) {
    const std::uint64_t offset = tensor.offset + first * sizeof(T);
    if (!tensor.memory) return tensor.file->read_at(offset, std::as_writable_bytes(elements));
    assert(offset + elements.size_bytes() <= tensor.memory->size());
    std::memcpy(elements.data(), tensor.memory->data() + offset, elements.size_bytes());
}

void widen_elements(ElementType type, std::span<const Half> narrow, std::span<float> values) {
    static const Kernels& kernels = preferred_kernels();
    if (type == ElementType::f16)
        return kernels.from_half(narrow.data(), values.data(), values.size());
    std::transform(narrow.begin(), narrow.end(), values.begin(),
                   [](std::uint32_t bits) { return std::bit_cast<float>(bits << 16U); });
}

/// Without a branch, so that it vectorises.
bool all_finite(std::span<const float> values) {
    constexpr std::uint32_t exponent = 0x7F800000U;
    constexpr std::uint32_t exponent_unit = 0x00800000U;
    std::uint32_t carries = 0;  // Only an exponent of all ones carries into the sign.
    for (const float value : values) {
        carries |= (std::bit_cast<std::uint32_t>(value) & exponent) + exponent_unit;
    }
    return carries >> 31U == 0;
}

}  // namespace

std::optional<std::size_t> element_count(const Shape& shape) {
    constexpr std::size_t most = std::size_t{1} << 40U;
    std::size_t count = 1;
    for (const std::size_t size : shape) {
        if (size > 0 && count > most / size) return std::nullopt;
        count *= size;
    }
    return count;
}

void fail_damaged(const std::filesystem::path& path, std::string_view cause) {
    fail({Remedy::download()}, "{} {}; replace it", path.string(), cause);
}

void Tensor::read(std::size_t first, std::span<float> values) const {
    assert(type != ElementType::other);
    if (values.empty()) return;
    if (type == ElementType::f32) {
        read_elements(*this, first, values);
    } else {
        std::vector<Half> narrow(values.size());
        read_elements(*this, first, std::span(narrow));
        widen_elements(type, narrow, values);
    }
    // Quantising would turn these into ordinary numbers, and the damage into wrong text.
    if (file && !all_finite(values))
        fail_damaged(file->path(), "holds weights that are not numbers");
}

}  // namespace earful
