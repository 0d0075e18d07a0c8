#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "models/checkpoint/tensor.h"

namespace earful {

/// Reads the header and checks it against the file's size. Values stay on disk.
TensorIndex read_safetensors(const std::filesystem::path& path);

struct NamedTensor {
    std::string name;
    Shape shape;
    std::vector<float> values;
};

/// The bytes of a safetensors file of float32 tensors.
std::string to_safetensors(const std::vector<NamedTensor>& tensors,
                           const std::map<std::string, std::string>& metadata);

}  // namespace earful
