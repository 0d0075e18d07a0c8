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
    if (tensor.file) return tensor.file->read_at(offset, std::as_writable_bytes(elements));
    assert(offset + elements.size_bytes() <= tensor.memory->size());
    std::memcpy(elements.data(), tensor.memory->data() + offset, elements.size_bytes());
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
    fail("{} {}; replace it, or `earful models remove` its model to download it again",
         path.string(), cause);
}

void Tensor::read(std::size_t first, std::span<float> values) const {
    assert(type != ElementType::other);
    if (values.empty()) return;
    if (type == ElementType::f32) return read_elements(*this, first, values);

    std::vector<Half> narrow(values.size());
    read_elements(*this, first, std::span(narrow));
    if (type == ElementType::f16) {
        static const Kernels& kernels = preferred_kernels();
        return kernels.from_half(narrow.data(), values.data(), values.size());
    }
    std::transform(narrow.begin(), narrow.end(), values.begin(),
                   [](std::uint32_t bits) { return std::bit_cast<float>(bits << 16U); });
}

}  // namespace earful
