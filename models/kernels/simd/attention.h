#pragma once

#include "models/kernels/kernels.h"
#include "models/kernels/simd/elementwise.h"
#include "models/kernels/simd/products.h"
#include "models/kernels/simd/vectors.h"

namespace earful::simd {

/// Running attention for `tile_width` queries, one in each lane. With queries across the lanes the
/// softmax needs no horizontal sums, and keys and values are read as they lie, with no packing.
template <class V>
class QueryLanes {
public:
    static constexpr std::size_t width = tile_width<V>;
    /// Keys in one step: their scores stay in the first-level cache.
    static constexpr std::size_t key_block = 8 * V::float_tile_rows;

    void start(const TiledAttention& attention, std::size_t first_query) {
        size_ = attention.head_size;
        first_query_ = first_query;
        count_ = smaller(width, attention.query_count - first_query);
        for (std::size_t i = 0; i < size_ * width; ++i) queries_[i] = output_[i] = 0;
        for (std::size_t q = 0; q < count_; ++q) {
            const float* query = attention.queries + (first_query + q) * attention.query_stride;
            for (std::size_t i = 0; i < size_; ++i) {
                queries_[i * width + q] = query[i] * (attention.scale * log2_e);
            }
        }
        for (std::size_t v = 0; v < V::tile_vectors; ++v) {
            largest_[v] = V::splat(-infinity);
            total_[v] = V::splat(0.0F);
        }
    }

    void add_keys(const float* keys, const float* values, std::size_t count) {
        constexpr std::size_t step = V::float_tile_rows;
        alignas(64) float scores[key_block * width];
        for (std::size_t key = 0; key < count; key += step) {
            with_count<step>(count - key, [&](auto rows) {
                float_tile<V, rows.value>({keys + key * size_, size_, 1},
                                          {queries_, width, V::lanes}, size_, scores + key * width);
            });
        }
        exponentiate(scores, count);
        for (std::size_t i = 0; i < size_; i += step) {
            with_count<step>(size_ - i, [&](auto rows) {
                add_values<rows.value>({values + i, 1, size_}, scores, count, output_ + i * width);
            });
        }
    }

    void finish(const TiledAttention& attention) const {
        float totals[width];
        std::memcpy(totals, total_, sizeof totals);
        for (std::size_t q = 0; q < count_; ++q) {
            float* output = attention.output + (first_query_ + q) * attention.output_stride;
            const float scale = 1 / totals[q];
            for (std::size_t i = 0; i < size_; ++i) output[i] = output_[i * width + q] * scale;
        }
    }

private:
    /// Turns scores into weights relative to the largest so far, and notes how older sums shrink.
    void exponentiate(float* scores, std::size_t count) {
        typename V::Floats largest[V::tile_vectors];
        typename V::Floats total[V::tile_vectors];
        across_tile<V, 1>([&](std::size_t, std::size_t v) { largest[v] = largest_[v]; });
        for (const float* row = scores; row < scores + count * width; row += width) {
            across_tile<V, 1>([&](std::size_t, std::size_t v) {
                largest[v] = V::max(largest[v], V::load(row + v * V::lanes));
            });
        }
        across_tile<V, 1>([&](std::size_t, std::size_t v) {
            shrink_[v] = exp2<V>(largest_[v] - largest[v]);
            largest_[v] = largest[v];
            total[v] = total_[v] * shrink_[v];
        });
        for (float* row = scores; row < scores + count * width; row += width) {
            across_tile<V, 1>([&](std::size_t, std::size_t v) {
                const auto weight = exp2<V>(V::load(row + v * V::lanes) - largest[v]);
                V::store(row + v * V::lanes, weight);
                total[v] += weight;
            });
        }
        across_tile<V, 1>([&](std::size_t, std::size_t v) { total_[v] = total[v]; });
    }

    template <std::size_t rows>
    [[gnu::noinline]] void add_values(Scalars values, const float* weights, std::size_t count,
                                      float* output) const {
        typename V::Floats sums[rows][V::tile_vectors];
        across_tile<V, rows>([&](std::size_t r, std::size_t v) {
            sums[r][v] = V::load(output + r * width + v * V::lanes) * shrink_[v];
        });
        multiply_add<V, rows>(sums, values, {weights, width, V::lanes}, count);
        across_tile<V, rows>([&](std::size_t r, std::size_t v) {
            V::store(output + r * width + v * V::lanes, sums[r][v]);
        });
    }

    alignas(64) float queries_[largest_head * width];  ///< [head_size, width], scaled for exp2
    alignas(64) float output_[largest_head * width];   ///< [head_size, width]
    typename V::Floats largest_[V::tile_vectors];
    typename V::Floats total_[V::tile_vectors];
    typename V::Floats shrink_[V::tile_vectors];
    std::size_t size_;
    std::size_t first_query_;
    std::size_t count_;
};

template <class V>
void attend_tiled(const TiledAttention& attention) {
    using Lanes = QueryLanes<V>;
    Lanes tiles[query_tile / Lanes::width];
    const std::size_t used = (attention.query_count + Lanes::width - 1) / Lanes::width;
    for (std::size_t i = 0; i < used; ++i) tiles[i].start(attention, i * Lanes::width);
    for (std::size_t key = 0; key < attention.frames; key += Lanes::key_block) {
        const std::size_t offset = key * attention.head_size;
        for (std::size_t i = 0; i < used; ++i) {
            tiles[i].add_keys(attention.keys + offset, attention.values + offset,
                              smaller(Lanes::key_block, attention.frames - key));
        }
    }
    for (std::size_t i = 0; i < used; ++i) tiles[i].finish(attention);
}

template <class V>
void score_half_keys(const HalfAttention& attention) {
    constexpr std::size_t chains = 4;  // Hides the latency of the multiply-add.
    const std::size_t size = attention.head_size;
    for (std::size_t t = 0; t < attention.frames; t += V::lanes) {
        const Half* keys = attention.keys + t / panel_width * size * panel_width + t % panel_width;
        typename V::Floats sums[chains] = {};
        for (std::size_t i = 0; i < size; i += chains) {
            EARFUL_UNROLL
            for (std::size_t c = 0; c < chains; ++c) {
                const Half* row = keys + (i + c) * panel_width;
                if (c % 2 == 0) prefetch_after(row);
                sums[c] = V::fma(V::splat(attention.query[i + c]), V::load_half(row), sums[c]);
            }
        }
        const auto dots = (sums[0] + sums[1]) + (sums[2] + sums[3]);
        V::store(attention.weights + t, dots * V::splat(attention.scale));
    }
}

template <class V, std::size_t vectors>
void mix_half_values(const HalfAttention& attention, std::size_t first) {
    typename V::Floats sums[vectors] = {};
    for (std::size_t t = 0; t < attention.frames; ++t) {
        const Half* value = attention.values + t * attention.head_size + first;
        const auto weight = V::splat(attention.weights[t]);
        EARFUL_UNROLL
        for (std::size_t v = 0; v < vectors; ++v) {
            if (v * V::lanes % 32 == 0) prefetch_after(value + v * V::lanes);
            sums[v] = V::fma(weight, V::load_half(value + v * V::lanes), sums[v]);
        }
    }
    EARFUL_UNROLL
    for (std::size_t v = 0; v < vectors; ++v) {
        V::store(attention.output + first + v * V::lanes, sums[v]);
    }
}

template <class V>
void attend_half(const HalfAttention& attention) {
    constexpr std::size_t most_vectors = 8;
    score_half_keys<V>(attention);
    softmax<V>(attention.weights, attention.frames);
    for (std::size_t i = 0; i < attention.head_size; i += most_vectors * V::lanes) {
        with_count<most_vectors>((attention.head_size - i) / V::lanes, [&](auto vectors) {
            mix_half_values<V, vectors.value>(attention, i);
        });
    }
}

}  // namespace earful::simd
