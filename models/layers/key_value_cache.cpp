#include "models/layers/key_value_cache.h"

#include <array>
#include <cmath>

#include "models/kernels/blas.h"

namespace earful {
namespace {

bool keeps_halves(CacheUse use, const Compute& compute) {
    return use == CacheUse::decoding && compute.precision() == Precision::int8;
}

}  // namespace

float AttentionShape::scale() const {
    return 1.0F / std::sqrt(static_cast<float>(head_size));
}

KeyValueCache::KeyValueCache(std::size_t layers, AttentionShape shape, std::size_t capacity,
                             CacheUse use, const Compute& compute)
    : compute_(&compute),
      layers_(layers),
      shape_(shape),
      capacity_(round_up(capacity, panel_width)),
      use_(use),
      as_halves_(keeps_halves(use, compute)) {
    assert(shape.supported());
    const std::size_t size = keys_offset(layers, 0);
    if (as_halves_) {
        halves_ = Buffer<Half>(size);
    } else {
        floats_ = Buffer<float>(size);
    }
}

std::size_t KeyValueCache::bytes_per_frame(std::size_t layers, AttentionShape shape, CacheUse use,
                                           const Compute& compute) {
    return layers * 2 * shape.width() * (keeps_halves(use, compute) ? sizeof(Half) : sizeof(float));
}

std::size_t KeyValueCache::keys_offset(std::size_t layer, std::size_t head) const {
    return (layer * shape_.heads + head) * 2 * capacity_ * shape_.head_size;
}

std::size_t KeyValueCache::values_offset(std::size_t layer, std::size_t head) const {
    return keys_offset(layer, head) + capacity_ * shape_.head_size;
}

std::size_t KeyValueCache::blocked_offset(std::size_t frame) const {
    return frame / panel_width * shape_.head_size * panel_width + frame % panel_width;
}

void KeyValueCache::store(std::size_t layer, std::size_t first_frame,
                          ConstMatrixView keys_and_values) {
    assert(layer < layers_ && first_frame + keys_and_values.rows() <= capacity_);
    const std::size_t size = shape_.head_size;
    std::array<Half, largest_head> narrowed{};
    for (std::size_t head = 0; head < shape_.heads; ++head) {
        const std::size_t keys = keys_offset(layer, head);
        const std::size_t values = values_offset(layer, head);
        for (std::size_t r = 0; r < keys_and_values.rows(); ++r) {
            const std::size_t frame = first_frame + r;
            const float* key = &keys_and_values.row(r)[head * size];
            const float* value = key + shape_.width();
            if (!as_halves_) {
                std::copy_n(key, size, floats_.data() + keys + frame * size);
                std::copy_n(value, size, floats_.data() + values + frame * size);
                continue;
            }
            compute_->kernels().to_half(value, halves_.data() + values + frame * size, size);
            compute_->kernels().to_half(key, narrowed.data(), size);
            Half* column = halves_.data() + keys + blocked_offset(frame);
            for (std::size_t i = 0; i < size; ++i) column[i * panel_width] = narrowed[i];
        }
    }
}

void KeyValueCache::copy_from(const KeyValueCache& other, std::size_t other_layer,
                              std::size_t layer, std::size_t first_frame) {
    assert(other.capacity_ == capacity_ && other.as_halves_ == as_halves_);
    assert(first_frame % panel_width == 0 && first_frame <= capacity_);
    const std::size_t run = capacity_ * shape_.head_size;  // One head's keys, or its values.
    const std::size_t skipped = first_frame * shape_.head_size;
    for (std::size_t i = 0; i < 2 * shape_.heads; ++i) {
        copy_values(other, other.keys_offset(other_layer, 0) + i * run + skipped,
                    keys_offset(layer, 0) + i * run + skipped, run - skipped);
    }
}

void KeyValueCache::copy_start_from(const KeyValueCache& other, std::size_t frames) {
    reserve(frames, 0);
    const std::size_t size = shape_.head_size;
    for (std::size_t run = 0; run < 2 * layers_ * shape_.heads; ++run) {
        copy_values(other, run * other.capacity_ * size, run * capacity_ * size,
                    round_up(frames, panel_width) * size);
    }
}

void KeyValueCache::reserve(std::size_t frames, std::size_t filled) {
    if (frames <= capacity_) return;
    constexpr std::size_t spare_frames =
        48;  // A copy then costs less than 5% of the steps between two.
    KeyValueCache larger = with_capacity(frames + spare_frames);
    larger.copy_start_from(*this, filled);
    *this = std::move(larger);
}

void KeyValueCache::copy_values(const KeyValueCache& other, std::size_t from, std::size_t to,
                                std::size_t count) {
    if (as_halves_) {
        std::copy_n(other.halves_.data() + from, count, halves_.data() + to);
    } else {
        std::copy_n(other.floats_.data() + from, count, floats_.data() + to);
    }
}

std::pair<std::vector<float>, std::vector<float>> KeyValueCache::to_floats(
    std::size_t frames) const {
    std::vector<float> keys(layers_ * shape_.width() * frames);
    std::vector<float> values(keys.size());
    const MatrixView key_rows(keys, shape_.head_size);
    const MatrixView value_rows(values, shape_.head_size);
    for (std::size_t r = 0; r < key_rows.rows(); ++r) {
        const std::size_t head = r / frames;
        read(head / shape_.heads, head % shape_.heads, r % frames, key_rows.row(r),
             value_rows.row(r));
    }
    return {std::move(keys), std::move(values)};
}

void KeyValueCache::read(std::size_t layer, std::size_t head, std::size_t frame,
                         std::span<float> key, std::span<float> value) const {
    const std::size_t size = shape_.head_size;
    const std::size_t value_at = values_offset(layer, head) + frame * size;
    if (!as_halves_) {
        std::copy_n(floats_.data() + keys_offset(layer, head) + frame * size, size, key.begin());
        std::copy_n(floats_.data() + value_at, size, value.begin());
        return;
    }
    std::array<Half, largest_head> gathered{};
    const Half* column = halves_.data() + keys_offset(layer, head) + blocked_offset(frame);
    for (std::size_t i = 0; i < size; ++i) gathered[i] = column[i * panel_width];
    compute_->kernels().from_half(gathered.data(), key.data(), size);
    compute_->kernels().from_half(halves_.data() + value_at, value.data(), size);
}

void KeyValueCache::attend(std::size_t layer, std::size_t head, std::size_t frames,
                           ConstMatrixView queries, MatrixView output) const {
    assert(frames > 0 && frames <= capacity_ && queries.rows() == output.rows());
    const std::size_t size = shape_.head_size;

    if (as_halves_) {
        thread_local Buffer<float> weights;
        for (std::size_t q = 0; q < queries.rows(); ++q) {
            compute_->kernels().attend_half(
                {queries.row(q).data(), halves_.data() + keys_offset(layer, head),
                 halves_.data() + values_offset(layer, head), frames, size, shape_.scale(),
                 weights.at_least(capacity_), output.row(q).data()});
        }
        return;
    }
    const ConstMatrixView keys(floats_.data() + keys_offset(layer, head), frames, size, size);
    const ConstMatrixView values(floats_.data() + values_offset(layer, head), frames, size, size);
    if (compute_->precision() == Precision::f32) {
        attend_on_blas(keys, values, queries, output);
    } else {
        attend_in_tiles(keys, values, queries, output);
    }
}

void KeyValueCache::weigh(std::size_t layer, std::size_t head, std::span<const float> query,
                          std::span<float> weights) const {
    const std::size_t size = shape_.head_size;
    const std::size_t frames = weights.size();
    const float* own = &query[head * size];
    if (as_halves_) {
        thread_local Buffer<float> blocks;
        std::array<float, largest_head> unused{};
        compute_->kernels().attend_half({own, halves_.data() + keys_offset(layer, head),
                                         halves_.data() + values_offset(layer, head), frames, size,
                                         shape_.scale(), blocks.at_least(capacity_),
                                         unused.data()});
        std::copy_n(blocks.data(), frames, weights.begin());
        return;
    }
    blas::multiply_transposed({own, 1, size, size},
                              {floats_.data() + keys_offset(layer, head), frames, size, size},
                              {weights, frames}, shape_.scale(), false);
    compute_->kernels().softmax(weights.data(), frames);
}

void KeyValueCache::attend_on_blas(ConstMatrixView keys, ConstMatrixView values,
                                   ConstMatrixView queries, MatrixView output) const {
    thread_local MatrixScratch scratch;
    const MatrixView scores = scratch.shaped(queries.rows(), keys.rows());
    blas::multiply_transposed(queries, keys, scores, shape_.scale(), false);
    for (std::size_t q = 0; q < scores.rows(); ++q) {
        compute_->kernels().softmax(scores.row(q).data(), scores.columns());
    }
    blas::multiply(scores, values, output);
}

void KeyValueCache::attend_in_tiles(ConstMatrixView keys, ConstMatrixView values,
                                    ConstMatrixView queries, MatrixView output) const {
    for (std::size_t q = 0; q < queries.rows(); q += query_tile) {
        compute_->kernels().attend_tiled({queries.row(q).data(), queries.stride(),
                                          std::min(query_tile, queries.rows() - q), keys.data(),
                                          values.data(), keys.rows(), shape_.head_size,
                                          shape_.scale(), output.row(q).data(), output.stride()});
    }
}

}  // namespace earful
