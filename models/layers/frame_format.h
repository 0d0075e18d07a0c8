#pragma once

#include "models/layers/key_value_cache.h"

namespace earful {

/// The first frames of one head.
struct HeadFrames {
    const std::byte* keys;
    const std::byte* values;
    std::size_t frames;
    AttentionShape shape;
};

/// One way to keep a head's keys and values, and to attend over them. Each `panel_width` frames
/// lie together. KeyValueCache describes the functions.
class FrameFormat {
public:
    virtual ~FrameFormat() = default;

    /// Of a key, or a value.
    virtual std::size_t frame_bytes(std::size_t head_size) const = 0;
    virtual void store(const Kernels& kernels, ConstMatrixView new_keys, ConstMatrixView new_values,
                       std::size_t first_frame, std::byte* keys, std::byte* values) const = 0;
    virtual void read(const Kernels& kernels, const HeadFrames& head, std::size_t frame,
                      std::span<float> key, std::span<float> value) const = 0;
    virtual void attend(const Kernels& kernels, const HeadFrames& head, ConstMatrixView queries,
                        MatrixView output) const = 0;
    virtual void weigh(const Kernels& kernels, const HeadFrames& head, std::span<const float> query,
                       std::span<float> weights) const = 0;
};

const FrameFormat& frame_format(CacheUse use, Precision precision);

}  // namespace earful
