#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "models/checkpoint/packed_cache.h"
#include "models/checkpoint/tensor.h"

namespace earful {

/// A model's tensors by name, as published. Every failure throws Error, naming file and tensor.
class Checkpoint {
public:
    /// Each file is safetensors or ONNX if its name says so, and otherwise from `torch.save`.
    explicit Checkpoint(const std::vector<std::filesystem::path>& shards);
    /// `name` stands for the file in messages.
    Checkpoint(TensorIndex tensors, std::filesystem::path name)
        : location_(std::move(name)), tensors_(std::move(tensors)) {}

    const std::filesystem::path& location() const { return location_; }
    /// May be null.
    const std::shared_ptr<const PackedCache>& cache() const { return cache_; }
    bool contains(const std::string& name) const { return tensors_.contains(name); }
    /// For models whose sizes are stated nowhere else. The tensor must have `rank` dimensions.
    const Shape& shape(const std::string& name, std::size_t rank) const;
    const Tensor& tensor(const std::string& name, const Shape& expected) const;
    std::vector<float> read(const std::string& name, const Shape& expected) const;
    /// A copy in floats that outlasts any change to the checkpoint's files. It is in the packed
    /// cache if it can be, and otherwise in memory.
    Tensor set_aside(const std::string& name, const Shape& expected) const;

    [[noreturn]] void fail_mismatched(const std::string& cause) const;

private:
    const Tensor& find(const std::string& name) const;

    std::filesystem::path location_;
    TensorIndex tensors_;
    std::shared_ptr<const PackedCache> cache_;
};

}  // namespace earful
