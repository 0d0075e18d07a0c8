#pragma once

#include "models/kernels/simd/byte_attention.h"

namespace earful::simd {

/// As `QueryLanes`: running attention for `tile_width` queries, one in each lane.
template <class V>
class ByteQueryLanes {
public:
    static constexpr std::size_t width = tile_width<V>;
    /// Frames in one step: their scores stay in the first-level cache.
    static constexpr std::size_t frame_block = width > 16 ? 64 : 128;

    void start(const QueryRows& rows, std::size_t first_query, std::size_t size) {
        size_ = size;
        first_query_ = first_query;
        count_ = smaller(width, rows.count - first_query);
        for (std::size_t i = 0; i < size * width; ++i) output_[i] = 0;
        for (std::size_t q = 0; q < width; ++q) {  // Spare lanes repeat the last query.
            const std::size_t row = first_query + smaller(q, count_ - 1);
            const RoundedQuery<V> query(rows.queries + row * rows.query_stride, size);
            for (std::size_t i = 0; i < size; i += 4)
                std::memcpy(&queries_[i / 4 * width + q], query.values + i, 4);
            for (std::size_t run = 0; run < largest_head / narrow_run; ++run)
                offsets_[run * width + q] = query.offsets[run];
            query_scales_[q] = query.scale * rows.scale * log2_e;
            largest_[q] = -0x1p100F;
            total_[q] = 0;
        }
    }

    void add_frames(const ByteFrames& memory, std::size_t first, std::size_t count) {
        alignas(64) float scores[frame_block * width];
        alignas(64) std::uint32_t weights[frame_block / 4 * width];
        alignas(64) float steps[frame_block / narrow_run * width];
        const BytePanels values{memory.values, size_};

        score({memory.keys, size_}, first, count, scores);
        for (std::size_t i = count * width; i % (narrow_run * width) != 0; ++i)
            scores[i] = -infinity;
        follow_largest(scores, count);
        for (std::size_t t = 0; t < count; t += narrow_run) {
            weigh_run(values, first + t, scores + t * width, weights + t / 4 * width,
                      steps + t / narrow_run * width);
        }
        for (std::size_t t = 0; t < count; t += narrow_run)
            add_run(values, first + t, weights + t / 4 * width, steps + t / narrow_run * width);
    }

    void finish(const QueryRows& rows) const {
        for (std::size_t q = 0; q < count_; ++q) {
            float* output = rows.output + (first_query_ + q) * rows.output_stride;
            const float scale = 1 / total_[q];
            for (std::size_t i = 0; i < size_; ++i) output[i] = output_[i * width + q] * scale;
        }
    }

private:
    using Floats = typename V::Floats;
    using Ints = typename V::Ints;
    using Bits = typename V::Bits;
    static constexpr std::size_t tile_rows = 4;

    /// Scores still lack their query's scale.
    [[gnu::noinline]] void score(BytePanels keys, std::size_t first, std::size_t count,
                                 float* scores) const {
        for (std::size_t t = 0; t < count; t += tile_rows) {
            const std::int8_t* key = keys.panel(first + t) + t % panel_width * 4;
            Ints dots[tile_rows][V::tile_vectors] = {};
            for_each_run(size_, [&](std::size_t start, auto length) {
                Ints sums[tile_rows][V::tile_vectors];
                across_tile<V, tile_rows>([&](std::size_t r, std::size_t v) {
                    sums[r][v] = V::load_ints(offsets_ + start / narrow_run * width + v * V::lanes);
                });
                EARFUL_UNROLL
                for (std::size_t step = 0; step < length.value; step += 4) {
                    const std::int8_t* fours = key + (start + step) * panel_width;
                    const std::uint32_t* queries = queries_ + (start + step) / 4 * width;
                    across_tile<V, tile_rows>([&](std::size_t r, std::size_t v) {
                        sums[r][v] = V::add_dot4(sums[r][v], splat_four<V>(fours + 4 * r),
                                                 V::load_ints(queries + v * V::lanes));
                    });
                }
                across_tile<V, tile_rows>(
                    [&](std::size_t r, std::size_t v) { dots[r][v] += widened<V>(sums[r][v]); });
            });
            const float* scales = keys.scales(first + t);
            across_tile<V, tile_rows>([&](std::size_t r, std::size_t v) {
                V::store(scores + (t + r) * width + v * V::lanes,
                         V::to_floats(dots[r][v]) * V::splat(scales[r]));
            });
        }
    }

    /// Weights are relative to the largest score so far, so older sums shrink when that grows.
    void follow_largest(const float* scores, std::size_t count) {
        for (std::size_t lane = 0; lane < width; lane += V::lanes) {
            const Floats before = V::load(largest_ + lane);
            Floats chains[tile_rows] = {before, before, before, before};
            for (std::size_t t = 0; t < count; t += tile_rows) {
                for (std::size_t r = 0; r < tile_rows; ++r)
                    chains[r] = V::max(chains[r], V::load(scores + (t + r) * width + lane));
            }
            const Floats now = V::max(V::max(chains[0], chains[1]), V::max(chains[2], chains[3]));
            const Floats shrink = exp2<V>((before - now) * V::load(query_scales_ + lane));
            V::store(largest_ + lane, now);
            V::store(total_ + lane, V::load(total_ + lane) * shrink);
            for (float* sum = output_ + lane; sum < output_ + size_ * width; sum += width)
                V::store(sum, V::load(sum) * shrink);
        }
    }

    /// Turns a run of scores into weights in bytes, times their values' scales, and their steps.
    [[gnu::noinline]] void weigh_run(BytePanels values, std::size_t first, float* scores,
                                     std::uint32_t* weights, float* steps) {
        constexpr bool is_narrow = V::sums == Sums::narrow;
        for (std::size_t lane = 0; lane < width; lane += V::lanes) {
            const Floats scale = V::load(query_scales_ + lane);
            const Floats shift = -V::load(largest_ + lane) * scale;
            Floats totals[2] = {V::load(total_ + lane), V::splat(0.0F)};
            Floats halves[2] = {V::splat(1e-30F), V::splat(1e-30F)};
            for (std::size_t t = 0; t < narrow_run; t += 4) {
                const float* value_scales = values.scales(first + t);
                EARFUL_UNROLL
                for (std::size_t k = 0; k < 4; ++k) {
                    float* score = scores + (t + k) * width + lane;
                    const Floats weight = rough_exp2<V>(V::fma(V::load(score), scale, shift));
                    const Floats scaled = weight * V::splat(value_scales[k]);
                    V::store(score, scaled);
                    totals[k % 2] += weight;
                    Floats& half = halves[k / 2];
                    half = is_narrow ? half + scaled : V::max(half, scaled);
                }
            }
            V::store(total_ + lane, totals[0] + totals[1]);
            const Floats step =
                V::max(halves[0], halves[1]) * V::splat(1 / (is_narrow ? heaviest_half_run : 127));
            V::store(steps + lane, step);
            pack(scores + lane, V::splat(1.0F) / step, weights + lane);
        }
    }

    /// Each lane of `weights` takes four frames.
    EARFUL_INLINE static void pack(const float* scaled, Floats factor, std::uint32_t* weights) {
        const Floats rounder = V::splat(0x1p23F);  // Its bits are all in the top byte.
        for (std::size_t t = 0; t < narrow_run; t += 4) {
            const auto byte = [&](std::size_t k) {
                return reinterpret_cast<Bits>(
                    V::fma(V::load(scaled + (t + k) * width), factor, rounder));
            };
            const Bits four = (byte(0) & 0xFFU) | byte(1) << 8U | byte(2) << 16U | byte(3) << 24U;
            std::memcpy(weights + t / 4 * width, &four, sizeof four);
        }
    }

    [[gnu::noinline]] void add_run(BytePanels values, std::size_t first,
                                   const std::uint32_t* weights, const float* steps) {
        const std::size_t size = size_;
        const std::int8_t* panels[] = {values.panel(first), values.panel(first + panel_width)};
        for (std::size_t i = 0; i < size; i += tile_rows) {
            Ints sums[tile_rows][V::tile_vectors] = {};
            EARFUL_UNROLL
            for (std::size_t t = 0; t < narrow_run; t += 4) {
                const std::int8_t* fours = panels[t / panel_width] + t % panel_width * size + 4 * i;
                across_tile<V, tile_rows>([&](std::size_t r, std::size_t v) {
                    sums[r][v] = V::add_dot4(sums[r][v],
                                             V::load_ints(weights + t / 4 * width + v * V::lanes),
                                             splat_four<V>(fours + 4 * r));
                });
            }
            across_tile<V, tile_rows>([&](std::size_t r, std::size_t v) {
                float* sum = output_ + (i + r) * width + v * V::lanes;
                V::store(sum, V::fma(V::to_floats(widened<V>(sums[r][v])),
                                     V::load(steps + v * V::lanes), V::load(sum)));
            });
        }
    }

    alignas(64) std::uint32_t queries_[largest_head / 4 * width];  ///< [head_size / 4, width]
    alignas(64) std::int32_t offsets_[largest_head / narrow_run * width];
    alignas(64) float output_[largest_head * width];  ///< [head_size, width]
    alignas(64) float query_scales_[width];           ///< For exp2.
    alignas(64) float largest_[width];
    alignas(64) float total_[width];
    std::size_t size_;
    std::size_t first_query_;
    std::size_t count_;
};

template <class V>
void attend_bytes(const ByteFrames& memory, const QueryRows& rows) {
    using Lanes = ByteQueryLanes<V>;
    Lanes lanes;
    for (std::size_t first = 0; first < rows.count; first += Lanes::width) {
        lanes.start(rows, first, memory.head_size);
        for (std::size_t t = 0; t < memory.frames; t += Lanes::frame_block)
            lanes.add_frames(memory, t, smaller(Lanes::frame_block, memory.frames - t));
        lanes.finish(rows);
    }
}

}  // namespace earful::simd
