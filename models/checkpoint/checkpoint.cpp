#include "models/checkpoint/checkpoint.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "models/checkpoint/onnx_tensors.h"
#include "models/checkpoint/safetensors.h"
#include "models/checkpoint/torch_archive.h"
#include "support/error.h"

namespace earful {
namespace {

TensorIndex tensors_in(const std::filesystem::path& shard) {
    if (shard.extension() == ".safetensors") return read_safetensors(shard);
    return shard.extension() == ".onnx" ? read_onnx_tensors(shard) : read_torch_archive(shard);
}

}  // namespace

Checkpoint::Checkpoint(const std::vector<std::filesystem::path>& shards)
    : location_(shards.size() == 1 ? shards.front() : shards.at(0).parent_path()) {
    for (const auto& shard : shards) tensors_.merge(tensors_in(shard));
    cache_ = PackedCache::of(shards);
}

const Tensor& Checkpoint::find(const std::string& name) const {
    const auto found = tensors_.find(name);
    if (found == tensors_.end()) fail_mismatched(fmt::format("it has no tensor {}", name));
    return found->second;
}

const Shape& Checkpoint::shape(const std::string& name, std::size_t rank) const {
    const Shape& shape = find(name).shape;
    if (shape.size() != rank || std::ranges::count(shape, 0) > 0) {
        fail_mismatched(fmt::format("tensor {} has the shape {}", name, shape));
    }
    return shape;
}

const Tensor& Checkpoint::tensor(const std::string& name, const Shape& expected) const {
    const Tensor& tensor = find(name);
    if (tensor.shape != expected) {
        fail_mismatched(fmt::format("tensor {} is {}, not {}", name, tensor.shape, expected));
    }
    if (tensor.type == ElementType::other) {
        fail("{}: tensor {} is not f32, f16 or bf16; use the model's unquantised weights",
             location_.string(), name);
    }
    return tensor;
}

std::vector<float> Checkpoint::read(const std::string& name, const Shape& expected) const {
    const Tensor& stored = tensor(name, expected);
    std::vector<float> values(element_count(expected).value_or(0));
    stored.read(0, values);
    return values;
}

Tensor Checkpoint::set_aside(const std::string& name, const Shape& expected) const {
    Tensor copy{tensor(name, expected).shape, ElementType::f32, nullptr, nullptr};
    const auto open = [&] {
        if (auto file = cache_ ? cache_->open(name) : std::nullopt)
            copy.file = std::make_shared<const File>(std::move(*file));
        return copy.file != nullptr;
    };
    if (open()) return copy;
    const auto values = read(name, expected);
    const auto bytes = std::as_bytes(std::span(values));
    if (cache_) cache_->keep(name, bytes);
    if (open()) return copy;
    copy.memory = std::make_shared<const std::string>(reinterpret_cast<const char*>(bytes.data()),
                                                      bytes.size());
    return copy;
}

void Checkpoint::fail_mismatched(const std::string& cause) const {
    fail("{} does not match its model: {}; take all of a model's files from one source",
         location_.string(), cause);
}

}  // namespace earful
