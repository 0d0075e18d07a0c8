#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "models/kernels/compute.h"
#include "models/kernels/matrix.h"

namespace earful {

struct AttentionShape {
    std::size_t heads = 0;
    std::size_t head_size = 0;

    std::size_t width() const { return heads * head_size; }
    /// What multiplies the scores.
    float scale() const;
    /// Whether the kernels can run it.
    bool supported() const { return head_size % depth_step == 0 && head_size <= largest_head; }
};

/// How keys and values will be read, which decides how the int8 path keeps them.
enum class CacheUse : std::uint8_t {
    encoding,       ///< By all queries at once. They are few, and stay float.
    long_encoding,  ///< The same, with so many that arithmetic is the cost: bytes.
    decoding,       ///< A decoder's own, by a query or two a step: halves.
    source,         ///< The audio's, at every step. Memory is the cost: bytes.
};

class File;
class FrameFormat;

/// Keys and values for several layers, each head's together, and attention over them.
/// Threads may store different frames at once, or attend at once.
class KeyValueCache {
public:
    KeyValueCache(std::size_t layers, AttentionShape shape, std::size_t capacity, CacheUse use,
                  const Compute& compute);

    static std::size_t bytes_per_frame(std::size_t layers, AttentionShape shape, CacheUse use,
                                       const Compute& compute);

    std::size_t layers() const { return layers_; }
    AttentionShape shape() const { return shape_; }
    std::size_t capacity() const { return capacity_; }
    /// All that it holds, in a layout that depends on the kernels.
    std::span<std::byte> bytes() { return {data_.data(), offset(layers_, 0)}; }

    /// `keys_and_values` is [frames, 2 * width]: all heads' keys, then all heads' values.
    void store(std::size_t layer, std::size_t first_frame, ConstMatrixView keys_and_values);
    /// Copies one layer's frames from `first_frame`, a multiple of `panel_width`, to the end.
    /// `other` must differ from this cache only in its number of layers.
    void copy_from(const KeyValueCache& other, std::size_t other_layer, std::size_t layer,
                   std::size_t first_frame);
    /// The same, from a file that starts with the `bytes` of such a cache.
    void copy_from(const File& other, std::size_t other_layer, std::size_t layer,
                   std::size_t first_frame);
    /// Copies at least the first `frames` frames of every layer, from a cache that may differ in
    /// its capacity.
    void copy_start_from(const KeyValueCache& other, std::size_t frames);
    /// An empty cache like this one.
    KeyValueCache with_capacity(std::size_t capacity) const {
        return {layers_, shape_, capacity, use_, *compute_};
    }
    /// Makes room for `frames` frames, keeping the first `filled`.
    void reserve(std::size_t frames, std::size_t filled);
    /// The keys and the values, each as [layers, heads, frames, head_size].
    std::pair<std::vector<float>, std::vector<float>> to_floats(std::size_t frames) const;

    /// One head's attention over the first `frames` frames, on the calling thread.
    /// `queries` and `output` are [any, head_size].
    void attend(std::size_t layer, std::size_t head, std::size_t frames, ConstMatrixView queries,
                MatrixView output) const;
    /// What share of one query's attention each of the first `weights.size()` frames would get,
    /// were they the only ones. `query` is [head_size].
    void weigh(std::size_t layer, std::size_t head, std::span<const float> query,
               std::span<float> weights) const;

private:
    /// `read(offset, bytes)` fills `bytes` from the other cache's.
    template <class Read>
    void copy_end(const Read& read, std::size_t other_layer, std::size_t layer,
                  std::size_t first_frame);

    /// In bytes: of one head's keys, or its values.
    std::size_t run() const { return capacity_ * frame_bytes_; }
    /// In bytes: of a head's keys, which its values follow.
    std::size_t offset(std::size_t layer, std::size_t head) const {
        return (layer * shape_.heads + head) * 2 * run();
    }

    const Compute* compute_;
    const FrameFormat* format_;
    std::size_t layers_;
    AttentionShape shape_;
    std::size_t capacity_;  ///< In frames: whole runs of `narrow_run`.
    std::size_t frame_bytes_;
    CacheUse use_;
    Buffer<std::byte> data_;  ///< [layers, heads, keys or values, capacity, frame_bytes]
};

}  // namespace earful
