#include "models/layers/key_value_cache.h"

#include <cmath>

#include "models/layers/frame_format.h"
#include "support/platform/file.h"

namespace earful {

float AttentionShape::scale() const {
    return 1.0F / std::sqrt(static_cast<float>(head_size));
}

KeyValueCache::KeyValueCache(std::size_t layers, AttentionShape shape, std::size_t capacity,
                             CacheUse use, const Compute& compute)
    : compute_(&compute),
      format_(&frame_format(use, compute.precision())),
      layers_(layers),
      shape_(shape),
      capacity_(round_up(capacity, narrow_run)),
      frame_bytes_(format_->frame_bytes(shape.head_size)),
      use_(use),
      data_(offset(layers, 0)) {
    assert(shape.supported());
    if (capacity == capacity_) return;
    // Kernels read whole runs, and what they read must be numbers.
    const std::size_t last_run = narrow_run * frame_bytes_;
    for (std::size_t end = run(); end <= offset(layers, 0); end += run())
        std::fill_n(data_.data() + end - last_run, last_run, std::byte{});
}

std::size_t KeyValueCache::bytes_per_frame(std::size_t layers, AttentionShape shape, CacheUse use,
                                           const Compute& compute) {
    return layers * 2 * shape.heads *
           frame_format(use, compute.precision()).frame_bytes(shape.head_size);
}

void KeyValueCache::store(std::size_t layer, std::size_t first_frame,
                          ConstMatrixView keys_and_values) {
    assert(layer < layers_ && first_frame + keys_and_values.rows() <= capacity_);
    const std::size_t size = shape_.head_size;
    for (std::size_t head = 0; head < shape_.heads; ++head) {
        std::byte* keys = data_.data() + offset(layer, head);
        format_->store(compute_->kernels(), keys_and_values.slice_columns(head * size, size),
                       keys_and_values.slice_columns(shape_.width() + head * size, size),
                       first_frame, keys, keys + run());
    }
}

template <class Read>
void KeyValueCache::copy_end(const Read& read, std::size_t other_layer, std::size_t layer,
                             std::size_t first_frame) {
    assert(first_frame % panel_width == 0 && first_frame <= capacity_);
    const std::size_t skipped = first_frame * frame_bytes_;
    for (std::size_t i = 0; i < 2 * shape_.heads; ++i) {
        const std::size_t start = i * run() + skipped;
        read(offset(other_layer, 0) + start,
             bytes().subspan(offset(layer, 0) + start, run() - skipped));
    }
}

void KeyValueCache::copy_from(const KeyValueCache& other, std::size_t other_layer,
                              std::size_t layer, std::size_t first_frame) {
    assert(other.capacity_ == capacity_ && other.format_ == format_);
    const auto read = [&](std::size_t at, std::span<std::byte> to) {
        std::copy_n(other.data_.data() + at, to.size(), to.data());
    };
    copy_end(read, other_layer, layer, first_frame);
}

void KeyValueCache::copy_from(const File& other, std::size_t other_layer, std::size_t layer,
                              std::size_t first_frame) {
    const auto read = [&](std::size_t at, std::span<std::byte> to) { other.read_at(at, to); };
    copy_end(read, other_layer, layer, first_frame);
}

void KeyValueCache::copy_start_from(const KeyValueCache& other, std::size_t frames) {
    reserve(frames, 0);
    for (std::size_t i = 0; i < 2 * layers_ * shape_.heads; ++i) {
        std::copy_n(other.data_.data() + i * other.run(),
                    round_up(frames, panel_width) * frame_bytes_, data_.data() + i * run());
    }
}

void KeyValueCache::reserve(std::size_t frames, std::size_t filled) {
    if (frames <= capacity_) return;
    // A copy then costs less than 5% of the steps between two.
    constexpr std::size_t spare_frames = 48;
    KeyValueCache larger = with_capacity(frames + spare_frames);
    larger.copy_start_from(*this, filled);
    *this = std::move(larger);
}

std::pair<std::vector<float>, std::vector<float>> KeyValueCache::to_floats(
    std::size_t frames) const {
    std::vector<float> keys(layers_ * shape_.width() * frames);
    std::vector<float> values(keys.size());
    const MatrixView key_rows(keys, shape_.head_size);
    const MatrixView value_rows(values, shape_.head_size);
    for (std::size_t r = 0; r < key_rows.rows(); ++r) {
        const std::byte* own = data_.data() + offset(0, r / frames);
        format_->read(compute_->kernels(), {own, own + run(), frames, shape_}, r % frames,
                      key_rows.row(r), value_rows.row(r));
    }
    return {std::move(keys), std::move(values)};
}

void KeyValueCache::attend(std::size_t layer, std::size_t head, std::size_t frames,
                           ConstMatrixView queries, MatrixView output) const {
    assert(frames > 0 && frames <= capacity_ && queries.rows() == output.rows());
    const std::byte* keys = data_.data() + offset(layer, head);
    format_->attend(compute_->kernels(), {keys, keys + run(), frames, shape_}, queries, output);
}

void KeyValueCache::weigh(std::size_t layer, std::size_t head, std::span<const float> query,
                          std::span<float> weights) const {
    const std::byte* keys = data_.data() + offset(layer, head);
    format_->weigh(compute_->kernels(), {keys, keys + run(), weights.size(), shape_}, query,
                   weights);
}

}  // namespace earful
