#pragma once

#include "models/kernels/simd/byte_attention.h"

// `ByteKernels::attend_relative`. A few queries at a time go through all three products, with the
// frames across the lanes. A query's distances then only start at another address than the last's.

namespace earful::simd {

template <class V>
class RelativeTile {
public:
    /// With narrow sums, more would not fit the registers beside their widened copies.
    static constexpr std::size_t rows = V::sums == Sums::narrow ? 4 : V::int8_tile_rows;
    static_assert(rows <= relative_tile_rows);

    RelativeTile(const ByteFrames& memory, const QueryRows& queries, const RelativeTerms& terms)
        : memory_(memory),
          queries_(queries),
          terms_(terms),
          stride_(relative_scratch_stride(memory.frames)),
          band_(terms.scratch),
          scores_(band_ + rows * stride_),
          steps_(scores_ + rows * stride_),
          weights_(reinterpret_cast<std::int8_t*>(band_)) {}

    /// Spare rows repeat the last query.
    void attend(std::size_t first) {
        const std::size_t count = smaller(rows, queries_.count - first);
        const std::size_t nearest = terms_.first_distance - (first + count - 1);
        const std::size_t within = nearest % V::lanes;

        round_queries(first, count, terms_.position_bias);
        score({terms_.distances, memory_.head_size}, nearest - within,
              within + count - 1 + memory_.frames,
              [band = band_, stride = stride_](std::size_t r, std::size_t t, Floats product) {
                  V::store(band + r * stride + t, product);
              });

        const float* bands[rows];
        for (std::size_t r = 0; r < rows; ++r)
            bands[r] = band_ + r * stride_ + within + count - 1 - smaller(r, count - 1);
        round_queries(first, count, terms_.content_bias);
        score({memory_.keys, memory_.head_size}, 0, memory_.frames,
              [&bands, scores = scores_, stride = stride_](std::size_t r, std::size_t t,
                                                           Floats product) {
                  V::store(scores + r * stride + t, product + V::load(bands[r] + t));
              });

        for (std::size_t r = 0; r < rows; ++r) {
            prefetch_query(first + rows + r);
            weigh(r);
        }
        for (std::size_t i = 0; i < memory_.head_size; i += tile_width<V>) {
            with_count<V::tile_vectors>((memory_.head_size - i) / V::lanes,
                                        [&](auto vectors) { mix<vectors.value>(i, first, count); });
        }
    }

private:
    using Floats = typename V::Floats;
    using Ints = typename V::Ints;

    /// A head's rows lie too far apart for the CPU to fetch them ahead by itself.
    EARFUL_INLINE void prefetch_query(std::size_t index) const {
        if (index >= queries_.count) return;
        for (std::size_t i = 0; i < memory_.head_size; i += 64 / sizeof(float)) {
            __builtin_prefetch(queries_.queries + index * queries_.query_stride + i, 0, 2);
            __builtin_prefetch(queries_.output + index * queries_.output_stride + i, 1, 2);
        }
    }

    [[gnu::noinline]] void round_queries(std::size_t first, std::size_t count, const float* bias) {
        const std::size_t size = memory_.head_size;
        for (std::size_t r = 0; r < rows; ++r) {
            const float* query =
                queries_.queries + (first + smaller(r, count - 1)) * queries_.query_stride;
            alignas(64) float biased[largest_head];
            for (std::size_t i = 0; i < size; i += V::lanes)
                V::store(biased + i, V::load(query + i) + V::load(bias + i));
            quantise_any<V>(biased, size, false, {rounded_[r], &scales_[r], offsets_[r]});
            scales_[r] *= queries_.scale * log2_e;
        }
    }

    /// Calls `take(row, frame, products)` for a vector of frames at a time, counted from `first`.
    template <class Take>
    EARFUL_INLINE void score(BytePanels keys, std::size_t first, std::size_t count,
                             const Take& take) const {
        for (std::size_t t = 0; t < count; t += tile_width<V>) {
            with_count<V::tile_vectors>((count - t + V::lanes - 1) / V::lanes, [&](auto vectors) {
                score_tile<vectors.value>(keys, first, t, take);
            });
        }
    }

    template <std::size_t vectors, class Take>
    [[gnu::noinline, gnu::flatten]] void score_tile(BytePanels keys, std::size_t first,
                                                    std::size_t t, const Take& given) const {
        const std::int8_t* columns[vectors];
        for (std::size_t v = 0; v < vectors; ++v) {
            const std::size_t frame = first + t + v * V::lanes;
            columns[v] = keys.panel(frame) + frame % panel_width * 4;
        }
        const auto add = [&](Ints(&sums)[rows][vectors], std::size_t k) {
            Ints fours[vectors];
            EARFUL_UNROLL
            for (std::size_t v = 0; v < vectors; ++v)
                fours[v] = V::load_ints(columns[v] + k * panel_width);
            across<rows, vectors>([&](std::size_t r, std::size_t v) {
                sums[r][v] = V::add_dot4(sums[r][v], fours[v], splat_four<V>(rounded_[r] + k));
            });
        };
        const auto start = [&](Ints(&sums)[rows][vectors], std::size_t run) {
            across<rows, vectors>(
                [&](std::size_t r, std::size_t v) { sums[r][v] = V::splat_int(offsets_[r][run]); });
        };
        Ints dots[rows][vectors] = {};
        if constexpr (V::sums == Sums::narrow) {
            for_each_run(keys.head_size, [&](std::size_t from, auto length) {
                Ints sums[rows][vectors];
                start(sums, from / narrow_run);
                EARFUL_UNROLL
                for (std::size_t k = 0; k < length.value; k += 4) add(sums, from + k);
                across<rows, vectors>(
                    [&](std::size_t r, std::size_t v) { dots[r][v] += widened<V>(sums[r][v]); });
            });
        } else {
            start(dots, 0);
            std::size_t k = 0;
            do {
                add(dots, k);
            } while ((k += 4) < keys.head_size);
        }
        const Take take = given;
        Floats key_scales[vectors];
        for (std::size_t v = 0; v < vectors; ++v)
            key_scales[v] = V::load(keys.scales(first + t + v * V::lanes));
        across<rows, vectors>([&](std::size_t r, std::size_t v) {
            take(r, t + v * V::lanes,
                 V::to_floats(dots[r][v]) * (key_scales[v] * V::splat(scales_[r])));
        });
    }

    /// Turns a row of scores into rounded weights, which take the place of the band.
    [[gnu::noinline]] void weigh(std::size_t r) {
        const std::size_t whole = (memory_.frames + narrow_run - 1) / narrow_run * narrow_run;
        float* scores = scores_ + r * stride_;
        for (std::size_t t = 0; t < narrow_run; t += V::lanes)
            V::store(scores + memory_.frames + t, V::splat(-infinity));
        const Floats largest = V::splat(maximum<V>(scores, whole));
        Floats total = V::splat(0.0F);
        for (std::size_t t = 0; t < whole; t += V::lanes) {
            const Floats weight = rough_exp2<V>(V::load(scores + t) - largest);
            V::store(scores + t, weight);
            total += weight;
        }
        shares_[r] = 1 / V::sum(total);
        const BytePanels values{memory_.values, memory_.head_size};
        std::int8_t* weights = weights_ + r * stride_;
        float* steps = steps_ + r * stride_ / narrow_run;
        for (std::size_t t = 0; t < whole; t += narrow_run)
            steps[t / narrow_run] = round_weights<V>(scores, values, t, weights + t);
    }

    /// Writes `vectors` of each query's output, from element `i` on.
    template <std::size_t vectors>
    [[gnu::noinline, gnu::flatten]] void mix(std::size_t i, std::size_t first,
                                             std::size_t count) const {
        const std::size_t size = memory_.head_size;
        const std::size_t stride = stride_;
        const BytePanels values{memory_.values, size};
        alignas(64) float room[rows * vectors * V::lanes];
        float* totals = room;
        const auto total = [&](std::size_t r, std::size_t v) {
            return totals + (r * vectors + v) * V::lanes;
        };
        across<rows, vectors>([&](auto r, auto v) { V::store(total(r, v), V::splat(0.0F)); });
        for (std::size_t run = 0; run < memory_.frames; run += narrow_run) {
            Ints sums[rows][vectors] = {};
            const std::size_t last = smaller(run + narrow_run, memory_.frames);
            std::size_t t = run;
            do {
                const std::int8_t* row = values.panel(t) + t % panel_width * size + 4 * i;
                Ints fours[vectors];
                EARFUL_UNROLL
                for (std::size_t v = 0; v < vectors; ++v)
                    fours[v] = V::load_ints(row + v * V::lanes * 4);
                across<rows, vectors>([&](std::size_t r, std::size_t v) {
                    sums[r][v] =
                        V::add_dot4(sums[r][v], splat_four<V>(weights_ + r * stride + t), fours[v]);
                });
            } while ((t += 4) < last);
            asm volatile("" : "+r"(totals));  // Or GCC keeps a second copy of them on the stack.
            const float* steps = steps_ + run / narrow_run;
            across<rows, vectors>([&](std::size_t r, std::size_t v) {
                V::store(total(r, v),
                         V::fma(V::to_floats(widened<V>(sums[r][v])),
                                V::splat(steps[r * (stride / narrow_run)]), V::load(total(r, v))));
            });
        }
        for (std::size_t r = 0; r < count; ++r) {
            float* output = queries_.output + (first + r) * queries_.output_stride + i;
            for (std::size_t v = 0; v < vectors; ++v)
                V::store(output + v * V::lanes, V::load(total(r, v)) * V::splat(shares_[r]));
        }
    }

    alignas(64) std::int8_t rounded_[rows][largest_head] = {};
    std::int32_t offsets_[rows][largest_head / narrow_run] = {};
    float scales_[rows] = {};  ///< For exp2.
    float shares_[rows] = {};  ///< What makes a row's weights sum to one.
    ByteFrames memory_;
    QueryRows queries_;
    RelativeTerms terms_;
    std::size_t stride_;
    // Each is [rows, stride], but there is a step for each run.
    float* band_;
    float* scores_;
    float* steps_;
    std::int8_t* weights_;
};

template <class V>
void attend_relative(const ByteFrames& memory, const QueryRows& rows, const RelativeTerms& terms) {
    RelativeTile<V> tile(memory, rows, terms);
    for (std::size_t first = 0; first < rows.count; first += RelativeTile<V>::rows)
        tile.attend(first);
}

}  // namespace earful::simd
