#include "models/checkpoint/safetensors.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <array>
#include <cstring>

#include "models/checkpoint/json_file.h"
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

/// The bytes of a file, on disk or in memory.
struct Source {
    std::filesystem::path path;
    std::shared_ptr<const File> file;
    std::shared_ptr<const std::string> memory;

    std::uint64_t size() const { return memory ? memory->size() : file->size(); }
    void read_at(std::uint64_t offset, std::span<std::byte> bytes) const {
        if (!memory) return file->read_at(offset, bytes);
        std::memcpy(bytes.data(), memory->data() + offset, bytes.size());
    }
};

std::string read_header(const Source& source) {
    if (source.size() <= length_bytes) fail_damaged(source.path, "is empty or truncated");
    std::uint64_t length = 0;
    source.read_at(0, std::as_writable_bytes(std::span(&length, 1)));
    if (length > largest_header) fail_damaged(source.path, "is not a safetensors file");
    if (length > source.size() - length_bytes) fail_damaged(source.path, "is truncated");
    std::string header(length, '\0');
    source.read_at(length_bytes, std::as_writable_bytes(std::span(header)));
    return shallow_json(std::move(header), source.path);
}

Tensor read_entry(const Source& source, std::uint64_t data_start, const std::string& name,
                  const json& entry) {
    const auto [begin, end] = entry.at("data_offsets").get<std::array<std::uint64_t, 2>>();
    Tensor tensor{entry.at("shape").get<Shape>(), element_type(entry.at("dtype")), source.file,
                  source.memory, data_start + begin};
    if (end > source.size() - data_start) {
        fail_damaged(source.path, fmt::format("is truncated: it ends before tensor {}", name));
    }
    const auto count = element_count(tensor.shape);
    const std::size_t width = tensor.type == ElementType::f32 ? 4 : 2;
    if (!count || begin > end ||
        (tensor.type != ElementType::other && end - begin != *count * width)) {
        fail_damaged(source.path, fmt::format("gives tensor {} a size unlike its shape", name));
    }
    return tensor;
}

TensorIndex index_of(const Source& source) {
    const std::string header = read_header(source);
    TensorIndex tensors;
    try {
        const json entries = json::parse(header);
        for (const auto& [name, entry] : entries.get_ref<const json::object_t&>()) {
            if (name == "__metadata__") continue;
            tensors.emplace(name, read_entry(source, length_bytes + header.size(), name, entry));
        }
    } catch (const json::exception&) {
        fail_damaged(source.path, "has a damaged safetensors header");
    }
    return tensors;
}

}  // namespace

TensorIndex read_safetensors(const std::filesystem::path& path) {
    return index_of({path, std::make_shared<const File>(path), nullptr});
}

TensorIndex parse_safetensors(std::string bytes, const std::filesystem::path& name) {
    return index_of({name, nullptr, std::make_shared<const std::string>(std::move(bytes))});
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
