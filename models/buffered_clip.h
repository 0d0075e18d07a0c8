#pragma once

#include <span>
#include <string>
#include <vector>

#include "models/layers/key_value_cache.h"
#include "models/speech_model.h"

namespace earful {

/// A clip that keeps its audio until it is needed.
class BufferedClip : public ClipStream {
public:
    explicit BufferedClip(Samples longest) : longest_(longest) {}

    void append(std::span<const float> samples) final;

    std::span<const float> audio() const { return audio_; }
    Samples length() const { return std::ssize(audio_); }

private:
    /// What was made from the audio no longer stands for all of it.
    virtual void on_growth() = 0;

    Samples longest_;
    std::vector<float> audio_;
};

// For `ClipStream::tensors`.
NamedTensor matrix_tensor(std::string name, ConstMatrixView matrix);
NamedTensor transposed_tensor(std::string name, ConstMatrixView matrix);
void add_cross_attention(ClipTensors& result, const KeyValueCache& source, std::size_t frames);

}  // namespace earful
