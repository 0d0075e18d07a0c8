#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "models/checkpoint/tensor.h"

// Reading and writing the safetensors format.
namespace earful {

/// Reads the header and checks it against the file's size. Values stay on disk.
TensorIndex read_safetensors(const std::filesystem::path& path);

/// The same for a file that is in memory, and whose values are known to be sound.
TensorIndex parse_safetensors(std::string bytes, const std::filesystem::path& name);

struct NamedTensor {
    std::string name;
    Shape shape;
    std::vector<float> values;
};

/// The bytes of a safetensors file of float32 tensors.
std::string to_safetensors(const std::vector<NamedTensor>& tensors,
                           const std::map<std::string, std::string>& metadata);

}  // namespace earful
