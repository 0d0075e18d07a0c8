#include "models/layers/frame_format.h"

#include <array>

#include "models/kernels/blas.h"
#include "support/profile.h"

namespace earful {
namespace {

std::size_t products_of(const HeadFrames& head, ConstMatrixView queries) {
    return 2 * head.frames * queries.rows() * queries.columns();
}

/// Room for one query's weights, in whole runs.
float* weight_scratch(const HeadFrames& head) {
    thread_local Buffer<float> weights;
    return weights.at_least(round_up(head.frames, narrow_run));
}

/// Rows of floats, for OpenBLAS.
class FloatFrames : public FrameFormat {
public:
    std::size_t frame_bytes(std::size_t head_size) const final { return head_size * sizeof(float); }

    void store(const Kernels& /*kernels*/, ConstMatrixView new_keys, ConstMatrixView new_values,
               std::size_t first_frame, std::byte* keys, std::byte* values) const final {
        const std::size_t size = new_keys.columns();
        const auto target = [&](std::byte* data) {
            return MatrixView(reinterpret_cast<float*>(data) + first_frame * size, new_keys.rows(),
                              size, size);
        };
        copy(new_keys, target(keys));
        copy(new_values, target(values));
    }

    void read(const Kernels& /*kernels*/, const HeadFrames& head, std::size_t frame,
              std::span<float> key, std::span<float> value) const final {
        std::ranges::copy(rows(head, head.keys).row(frame), key.begin());
        std::ranges::copy(rows(head, head.values).row(frame), value.begin());
    }

    void attend(const Kernels& kernels, const HeadFrames& head, ConstMatrixView queries,
                MatrixView output) const override {
        count(head, queries);
        BorrowedScratch scratch;
        const MatrixView scores = scratch.shaped(queries.rows(), head.frames);
        weigh_all(kernels, head, queries, scores);
        blas::multiply(scores, rows(head, head.values), output);
    }

    void weigh(const Kernels& kernels, const HeadFrames& head, std::span<const float> query,
               std::span<float> weights) const final {
        weigh_all(kernels, head, {query, query.size()}, {weights, head.frames});
    }

protected:
    static ConstMatrixView rows(const HeadFrames& head, const std::byte* data) {
        const std::size_t size = head.shape.head_size;
        return {reinterpret_cast<const float*>(data), head.frames, size, size};
    }

    void count(const HeadFrames& head, ConstMatrixView queries) const {
        count_effort({.float_products = products_of(head, queries),
                      .bytes = 2 * head.frames * frame_bytes(queries.columns())});
    }

private:
    static void weigh_all(const Kernels& kernels, const HeadFrames& head, ConstMatrixView queries,
                          MatrixView weights) {
        blas::multiply_transposed(queries, rows(head, head.keys), weights, head.shape.scale(),
                                  false);
        for (std::size_t q = 0; q < weights.rows(); ++q)
            kernels.softmax(weights.row(q).data(), head.frames);
    }
};

class TiledFloatFrames final : public FloatFrames {
public:
    void attend(const Kernels& kernels, const HeadFrames& head, ConstMatrixView queries,
                MatrixView output) const override {
        count(head, queries);
        for (std::size_t q = 0; q < queries.rows(); q += query_tile) {
            kernels.attend_tiled(
                {queries.row(q).data(), queries.stride(), std::min(query_tile, queries.rows() - q),
                 rows(head, head.keys).data(), rows(head, head.values).data(), head.frames,
                 head.shape.head_size, head.shape.scale(), output.row(q).data(), output.stride()});
        }
    }
};

/// As `HalfAttention` has them.
class HalfFrames final : public FrameFormat {
public:
    std::size_t frame_bytes(std::size_t head_size) const override {
        return head_size * sizeof(Half);
    }

    void store(const Kernels& kernels, ConstMatrixView new_keys, ConstMatrixView new_values,
               std::size_t first_frame, std::byte* keys, std::byte* values) const override {
        const std::size_t size = new_keys.columns();
        std::array<Half, largest_head> narrowed{};
        for (std::size_t r = 0; r < new_keys.rows(); ++r) {
            const std::size_t frame = first_frame + r;
            kernels.to_half(new_values.row(r).data(),
                            reinterpret_cast<Half*>(values) + frame * size, size);
            kernels.to_half(new_keys.row(r).data(), narrowed.data(), size);
            Half* column = reinterpret_cast<Half*>(keys) + key_offset(frame, size);
            for (std::size_t i = 0; i < size; ++i) column[i * panel_width] = narrowed[i];
        }
    }

    void read(const Kernels& kernels, const HeadFrames& head, std::size_t frame,
              std::span<float> key, std::span<float> value) const override {
        const std::size_t size = key.size();
        std::array<Half, largest_head> gathered{};
        const Half* column = halves(head.keys) + key_offset(frame, size);
        for (std::size_t i = 0; i < size; ++i) gathered[i] = column[i * panel_width];
        kernels.from_half(gathered.data(), key.data(), size);
        kernels.from_half(halves(head.values) + frame * size, value.data(), size);
    }

    void attend(const Kernels& kernels, const HeadFrames& head, ConstMatrixView queries,
                MatrixView output) const override {
        count_effort({.float_products = products_of(head, queries),
                      .bytes = 2 * head.frames * frame_bytes(queries.columns())});
        for (std::size_t q = 0; q < queries.rows(); ++q) {
            kernels.attend_half({queries.row(q).data(), halves(head.keys), halves(head.values),
                                 head.frames, head.shape.head_size, head.shape.scale(),
                                 weight_scratch(head), output.row(q).data()});
        }
    }

    void weigh(const Kernels& kernels, const HeadFrames& head, std::span<const float> query,
               std::span<float> weights) const override {
        std::array<float, largest_head> unused{};
        attend(kernels, head, {query, query.size()},
               {std::span(unused.data(), query.size()), query.size()});
        std::copy_n(weight_scratch(head), head.frames, weights.begin());
    }

private:
    static const Half* halves(const std::byte* data) { return reinterpret_cast<const Half*>(data); }
    /// Of a key's first element.
    static std::size_t key_offset(std::size_t frame, std::size_t size) {
        return frame / panel_width * size * panel_width + frame % panel_width;
    }
};

/// As `ByteFrames` has them. Queries go one at a time, so a draft's get what they would alone.
class RoundedFrames : public FrameFormat {
public:
    std::size_t frame_bytes(std::size_t head_size) const final { return head_size + sizeof(float); }

    void store(const Kernels& kernels, ConstMatrixView new_keys, ConstMatrixView new_values,
               std::size_t first_frame, std::byte* keys, std::byte* values) const final {
        for (std::size_t r = 0; r < new_keys.rows(); ++r) {
            kernels.bytes->store(new_keys.row(r).data(), new_values.row(r).data(),
                                 new_keys.columns(), first_frame + r,
                                 reinterpret_cast<std::int8_t*>(keys),
                                 reinterpret_cast<std::int8_t*>(values));
        }
    }

    void read(const Kernels& kernels, const HeadFrames& head, std::size_t frame,
              std::span<float> key, std::span<float> value) const final {
        read_byte_frame(memory(head), kernels.bytes->key_offset, frame, key.data(), value.data());
    }

    void attend(const Kernels& kernels, const HeadFrames& head, ConstMatrixView queries,
                MatrixView output) const override {
        count(head, queries);
        float* weights = weight_scratch(head);
        for (std::size_t q = 0; q < queries.rows(); ++q) {
            kernels.bytes->weigh(memory(head), queries.row(q).data(), head.shape.scale(), weights);
            kernels.bytes->mix(memory(head), weights, output.row(q).data());
        }
    }

    void weigh(const Kernels& kernels, const HeadFrames& head, std::span<const float> query,
               std::span<float> weights) const final {
        kernels.bytes->weigh(memory(head), query.data(), head.shape.scale(), weight_scratch(head));
        std::copy_n(weight_scratch(head), head.frames, weights.begin());
    }

protected:
    static ByteFrames memory(const HeadFrames& head) {
        return {reinterpret_cast<const std::int8_t*>(head.keys),
                reinterpret_cast<const std::int8_t*>(head.values), head.frames,
                head.shape.head_size};
    }

    void count(const HeadFrames& head, ConstMatrixView queries) const {
        count_effort({.int8_products = products_of(head, queries),
                      .bytes = 2 * head.frames * frame_bytes(queries.columns())});
    }
};

class TiledRoundedFrames final : public RoundedFrames {
public:
    void attend(const Kernels& kernels, const HeadFrames& head, ConstMatrixView queries,
                MatrixView output) const override {
        count(head, queries);
        kernels.bytes->attend(memory(head), {queries.data(), queries.stride(), queries.rows(),
                                             head.shape.scale(), output.data(), output.stride()});
    }
};

}  // namespace

const FrameFormat& frame_format(CacheUse use, Precision precision) {
    static const FloatFrames floats;
    static const TiledFloatFrames tiled_floats;
    static const HalfFrames halves;
    static const RoundedFrames bytes;
    static const TiledRoundedFrames tiled_bytes;
    if (precision == Precision::f32) return floats;
    if (use == CacheUse::encoding) return tiled_floats;
    if (use == CacheUse::long_encoding) return tiled_bytes;
    if (use == CacheUse::decoding) return halves;
    return bytes;
}

}  // namespace earful
