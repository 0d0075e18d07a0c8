#pragma once

#include <string>

#include "models/layers/key_value_cache.h"
#include "models/speech_model.h"

// Copies of the stages of a clip, for `ClipStream::tensors`.
namespace earful {

NamedTensor matrix_tensor(std::string name, ConstMatrixView matrix);
NamedTensor transposed_tensor(std::string name, ConstMatrixView matrix);
void add_cross_attention(ClipTensors& result, const KeyValueCache& source, std::size_t frames);

}  // namespace earful
