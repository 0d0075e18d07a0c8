#pragma once

#include <filesystem>

#include "models/checkpoint/tensor.h"

namespace earful {

/// Reads into memory the state dictionary of a zip written by `torch.save`: the saved object
/// itself, or its `model_state_dict` or `state_dict`. Nothing in the file is executed.
TensorIndex read_torch_archive(const std::filesystem::path& path);

}  // namespace earful
