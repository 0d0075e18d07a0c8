#pragma once

#include <string>

#include "audio/audio_reader.h"
#include "models/kernels/compute.h"

namespace earful {

/// The bytes of a safetensors file with one clip's features, encoder states and cross-attention
/// keys and values. No gate runs. Throws Error if the clip is longer than the model's window.
std::string encode_clip(AudioReader& audio, const std::string& model, Compute& compute,
                        Observer& observer, const Cancellation& cancellation);

}  // namespace earful
