#include "models/checkpoint/safetensors.h"

#include <fcntl.h>
#include <nlohmann/json.hpp>

#include <array>

#include "models/checkpoint/json_file.h"
#include "support/error.h"
#include "support/text.h"

namespace earful {
namespace {

using nlohmann::json;

constexpr std::uint64_t length_bytes = 8;
constexpr std::uint64_t largest_header = 16U << 20U;

ElementType element_type(const std::string& name) {
    if (name == "F32") return ElementType::f32;
    if (name == "F16") return ElementType::f16;
    return name == "BF16" ? ElementType::bf16 : ElementType::other;
}

std::string read_header(const File& file) {
    if (file.size() <= length_bytes) fail_damaged(file.path(), "is empty or truncated");
    std::uint64_t length = 0;
    file.read_at(0, std::as_writable_bytes(std::span(&length, 1)));
    if (length > largest_header) fail_damaged(file.path(), "is not a safetensors file");
    if (length > file.size() - length_bytes) fail_damaged(file.path(), "is truncated");
    std::string header(length, '\0');
    file.read_at(length_bytes, std::as_writable_bytes(std::span(header)));
    return header;
}

Tensor read_entry(const std::shared_ptr<const File>& file, std::uint64_t data_start,
                  const std::string& name, const json& entry) {
    const auto [begin, end] = entry.at("data_offsets").get<std::array<std::uint64_t, 2>>();
    Tensor tensor{entry.at("shape").get<Shape>(), element_type(entry.at("dtype")), file, nullptr,
                  data_start + begin};
    if (end > file->size() - data_start) {
        fail_damaged(file->path(), fmt::format("is truncated: it ends before tensor {}", name));
    }
    const auto count = element_count(tensor.shape);
    const std::size_t width = tensor.type == ElementType::f32 ? 4 : 2;
    if (!count || begin > end ||
        (tensor.type != ElementType::other && end - begin != *count * width)) {
        fail_damaged(file->path(), fmt::format("gives tensor {} a size unlike its shape", name));
    }
    return tensor;
}

}  // namespace

TensorIndex read_safetensors(const std::filesystem::path& path) {
    const auto file = std::make_shared<const File>(path, O_RDONLY);
    const std::string header = shallow_json(read_header(*file), path);
    TensorIndex tensors;
    try {
        const json entries = json::parse(header);
        for (const auto& [name, entry] : entries.get_ref<const json::object_t&>()) {
            if (name == "__metadata__") continue;
            tensors.emplace(name, read_entry(file, length_bytes + header.size(), name, entry));
        }
    } catch (const json::exception&) {
        fail_damaged(path, "has a damaged safetensors header");
    }
    return tensors;
}

std::string to_safetensors(const std::vector<NamedTensor>& tensors,
                           const std::map<std::string, std::string>& metadata) {
    json entries = json::object();
    for (const auto& [key, value] : metadata) entries["__metadata__"][key] = valid_utf8(value);
    std::size_t size = 0;
    for (const auto& tensor : tensors) {
        const std::size_t end = size + std::span(tensor.values).size_bytes();
        entries[tensor.name] = {
            {"dtype", "F32"}, {"shape", tensor.shape}, {"data_offsets", {size, end}}};
        size = end;
    }
    std::string header = entries.dump();
    while (header.size() % length_bytes != 0) header += ' ';  // Keeps the values aligned.

    const std::uint64_t length = header.size();
    std::string bytes(reinterpret_cast<const char*>(&length), length_bytes);
    bytes.reserve(length_bytes + length + size);
    bytes += header;
    for (const auto& tensor : tensors) {
        bytes.append(reinterpret_cast<const char*>(tensor.values.data()),
                     std::span(tensor.values).size_bytes());
    }
    return bytes;
}

}  // namespace earful
