#pragma once

#include <filesystem>

#include "models/checkpoint/tensor.h"

namespace earful {

/// The stored tensors of an ONNX model, read into memory. Its graph is not looked at.
TensorIndex read_onnx_tensors(const std::filesystem::path& path);

}  // namespace earful
