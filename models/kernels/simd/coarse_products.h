#pragma once

#include "models/kernels/simd/products.h"

// `CoarseKernels`, for vectors of eight floats and a CPU without VNNI.
//
// Only half of such a CPU's vector units multiply, and they hold up the others. Winograd's inner
// product (1968) trades half of the multiplications for additions. Each eight values have a low and
// a high four, and for inputs a and weights b
//
//     (a.low + b.high + 128) . (a.high + b.low) = a . b + (a.low + 128) . a.high
//                                                       + (b.high + 128) . b.low
//
// Each of the last two terms depends on one side only, and that side's offset cancels it. A whole
// group is summed in two 16-bit halves, as a run is in narrow_products.h.

namespace earful::simd {

/// Rows in a register tile.
inline constexpr std::size_t coarse_tile_rows = 4;
/// The largest value, so that the sum of two fits a byte. It also bounds two neighbours in the
/// signed factor: rounded and with the other side's they reach 128, and 255 * 128 does not
/// saturate.
inline constexpr float largest_coarse = 63;
/// The longest that the 64 values of one half may be, as a vector. Rounding adds 4 at most, and by
/// Cauchy and Schwarz no dot product then exceeds 181 * 181, which fits.
inline constexpr float longest_coarse = 177;

/// Walsh and Hadamard's transform of so many vectors, times `gain`.
template <class V, std::size_t vectors>
EARFUL_INLINE void rotate(const float* values, float gain, typename V::Floats* x) {
    if constexpr (vectors == 1) {
        *x = V::rotate_lanes(V::load(values) * V::splat(gain));
    } else {
        constexpr std::size_t half = vectors / 2;
        rotate<V, half>(values, gain, x);
        rotate<V, half>(values + half * V::lanes, gain, x + half);
        butterflies<V, half>(x);
    }
}

/// Done to both sides, it only multiplies a dot product by the group's size.
template <class V>
EARFUL_INLINE void rotate_group(const float* values, float gain, float* rotated) {
    constexpr std::size_t vectors = quantisation_group / V::lanes;
    typename V::Floats x[vectors];
    rotate<V, vectors>(values, gain, x);
    EARFUL_UNROLL
    for (std::size_t v = 0; v < vectors; ++v) V::store(rotated + v * V::lanes, x[v]);
}

/// The square of the least step that keeps a rotated group within the limits.
template <class V>
EARFUL_INLINE float squared_coarse_step(const float* rotated, Operand operand) {
    constexpr float high_then_low[] = {0, 0, 0, 0, 1, 1, 1, 1, 0, 0, 0, 0};
    const auto is_signed = V::load(high_then_low + (operand == Operand::inputs ? 0 : 4));
    auto largest = V::splat(0.0F);
    typename V::Floats squares[2] = {largest, largest};
    EARFUL_UNROLL
    for (std::size_t i = 0; i < quantisation_group; i += V::lanes) {
        const auto x = V::load(rotated + i);
        const auto pairs = V::fma(V::swap_pairs(x), is_signed, x);
        largest = V::max(largest, V::max(V::abs(x), V::abs(pairs)));
        squares[i / V::lanes % 2] = V::fma(x, x, squares[i / V::lanes % 2]);
    }
    const auto lengths = V::sum_half_runs(squares[0] + squares[1]);
    return V::largest(V::max(largest * largest * V::splat(1 / (largest_coarse * largest_coarse)),
                             lengths * V::splat(1 / (longest_coarse * longest_coarse))));
}

/// Returns the rotated group's step. `scale` is what that step stands for.
template <class V>
EARFUL_INLINE float prepare_group(const float* values, Operand operand, float* rotated,
                                  float& scale) {
    constexpr float unrotated = std::numbers::sqrt2_v<float> / 16;  // 1 / sqrt(128)
    rotate_group<V>(values, 1, rotated);
    const float squared = squared_coarse_step<V>(rotated, operand);
    if (squared > 1e-30F && squared < 1e30F) [[likely]] {
        const float step = __builtin_sqrtf(squared);
        scale = step * unrotated;
        return step;
    }
    const float gain = squared < 1 ? 0x1p64F : 0x1p-64F;  // So that the squares fit.
    rotate_group<V>(values, gain, rotated);
    const float step = __builtin_sqrtf(squared_coarse_step<V>(rotated, operand)) + 1e-15F;
    scale = step * unrotated / gain;
    return step;
}

template <class V>
void quantise_coarse(const float* values, std::size_t count, Operand operand, QuantisedRows row) {
    constexpr std::size_t together = 4;  // So that no rounding waits for its own square root.
    const std::size_t groups = count / quantisation_group;
    const std::size_t apart = operand == Operand::inputs ? coarse_tile_rows : 1;
    alignas(64) float rotated[together][quantisation_group];
    float factors[together];
    for (std::size_t first = 0; first < groups; first += together) {
        const std::size_t some = smaller(together, groups - first);
        for (std::size_t i = 0; i < some; ++i)
            factors[i] = 1 / prepare_group<V>(values + (first + i) * quantisation_group, operand,
                                              rotated[i], row.scales[(first + i) * apart]);
        for (std::size_t i = 0; i < some; ++i) {
            const std::size_t at = (first + i) * apart;
            row.offsets[at] = V::round_coarse(rotated[i], factors[i], operand,
                                              row.values + at * quantisation_group);
        }
    }
}

/// Adds the products of a run of each row's values with those of each column.
template <class V, std::size_t rows>
EARFUL_INLINE void add_coarse_run(typename V::Ints (&halves)[rows][V::tile_vectors],
                                  const std::int8_t* inputs, const std::int8_t* weights) {
    EARFUL_UNROLL
    for (std::size_t k = 0; k < narrow_run; k += 8) {
        const std::int8_t* fours = weights + k * panel_width;
        const typename V::Ints columns[] = {V::load_ints(fours), V::load_ints(fours + 32),
                                            V::load_ints(fours + 64), V::load_ints(fours + 96)};
        EARFUL_UNROLL
        for (std::size_t r = 0; r < rows; ++r) {
            const std::int8_t* eight = inputs + r * quantisation_group + k;
            V::add_dot8(halves[r][0], halves[r][1], splat_four<V>(eight), splat_four<V>(eight + 4),
                        columns);
        }
    }
}

/// Cache lines that a tile fetches for a later one, so many for each of its groups.
struct Errand {
    const std::int8_t* next;
    std::size_t lines;
};

template <class V, std::size_t rows>
[[gnu::noinline, gnu::flatten]] void coarse_tile(QuantisedRows input, WeightPanels weights,
                                                 std::size_t groups, Errand errand, float* sums) {
    across_tile<V, rows>([&](std::size_t r, std::size_t v) {
        V::store(sums + r * panel_width + v * V::lanes, V::splat(0.0F));
    });
    for (; groups > 0; --groups) {
        for (std::size_t line = 0; line < errand.lines; ++line, errand.next += 64)
            __builtin_prefetch(errand.next, 0, 2);
        typename V::Ints halves[rows][V::tile_vectors];
        across_tile<V, rows>([&](std::size_t r, std::size_t v) {
            halves[r][v] = V::add_halves(V::splat_int(input.offsets[r]),
                                         V::load_ints(weights.offsets + v * V::lanes));
        });
#pragma GCC unroll 1
        for (std::size_t k = 0; k < quantisation_group; k += narrow_run)
            add_coarse_run<V, rows>(halves, input.values + k, weights.values + k * panel_width);
        asm volatile("" : "+r"(sums));  // Or GCC keeps a second copy of the sums on the stack.
        across_tile<V, rows>([&](std::size_t r, std::size_t v) {
            float* sum = sums + r * panel_width + v * V::lanes;
            const auto scale = V::splat(input.scales[r]) * V::load(weights.scales + v * V::lanes);
            V::store(sum, V::fma(V::to_floats(V::widen_halves(halves[r][v])), scale, V::load(sum)));
        });
        input = {input.values + coarse_tile_rows * quantisation_group,
                 input.scales + coarse_tile_rows, input.offsets + coarse_tile_rows};
        weights = {weights.values + panel_width * quantisation_group, weights.scales + panel_width,
                   weights.offsets + panel_width};
    }
}

template <class V>
void multiply_coarse(const Product& product, QuantisedRows input, WeightPanels weights) {
    constexpr std::size_t group_lines = quantisation_group * panel_width / 64;
    const std::size_t depth = product.depth;
    const std::size_t groups = depth / quantisation_group;
    // The tiles of a panel share the fetching of the next, so that memory works while they do.
    const std::size_t tiles = (product.rows + coarse_tile_rows - 1) / coarse_tile_rows;
    const std::size_t share = (group_lines + tiles - 1) / tiles;
    for_each_tile<V, Arithmetic::int8, coarse_tile_rows>(
        product, [&](auto rows, std::size_t row, std::size_t panel, float* sums) {
            const std::int8_t* values = weights.values + panel * depth * panel_width;
            const std::size_t at = panel * groups * panel_width;
            for (std::size_t group = 0; row == 0 && group < groups; ++group) {
                __builtin_prefetch(weights.scales + at + (groups + group) * panel_width, 0, 2);
                __builtin_prefetch(weights.offsets + at + (groups + group) * panel_width, 0, 2);
            }
            const std::size_t done = smaller(row / coarse_tile_rows * share, group_lines);
            coarse_tile<V, rows.value>(
                {input.values + row * depth, input.scales + row * groups,
                 input.offsets + row * groups},
                {values, weights.scales + at, weights.offsets + at}, groups,
                {values + (group_lines + done) * groups * 64, smaller(share, group_lines - done)},
                sums);
        });
}

}  // namespace earful::simd
