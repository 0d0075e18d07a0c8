#pragma once

#include "models/kernels/simd/products.h"

// The int8 product for `Sums::narrow`. Without VNNI, widening each pair of products to 32 bits
// takes as long as multiplying them. So a whole run is summed in 16 bits first: each 32-bit lane
// holds two such sums, one for the first two of every four values, and one for the other two.

namespace earful::simd {

/// The longest that the 16 values of one sum may be, as a vector. Rounding adds 2 at most, and by
/// Cauchy and Schwarz no dot product then exceeds 174 * 186, which fits; what wraps on the way
/// unwraps. Inputs need less room, since an outlier usually sets their scale. Equal values stay
/// whole.
inline constexpr float longest_inputs = 172;
inline constexpr float longest_weights = 184;

/// The magnitude that becomes 127.
template <class V>
EARFUL_INLINE float narrow_range(const float* values, std::size_t count, Operand operand) {
    auto magnitudes = V::splat(1e-30F);
    for (std::size_t i = 0; i < count; i += V::lanes) {
        const auto x = load_some<V>(values + i, count - i);
        // One instruction adds two products, and saturates. 255 * 128 just fits.
        const auto pairs = operand == Operand::inputs ? x + V::swap_pairs(x) : x;
        magnitudes = V::max(magnitudes, V::max(V::abs(x), V::abs(pairs)));
    }
    const float largest = V::largest(magnitudes);

    auto longest = V::splat(0.0F);
    for (std::size_t run = 0; run < count; run += narrow_run) {
        auto squares = V::splat(0.0F);
        for (std::size_t i = run; i < smaller(count, run + narrow_run); i += V::lanes) {
            const auto x = load_some<V>(values + i, count - i) * V::splat(1 / largest);
            squares = V::fma(x, x, squares);
        }
        longest = V::max(longest, V::sum_half_runs(squares));
    }
    const float limit = operand == Operand::inputs ? longest_inputs : longest_weights;
    const float excess = __builtin_sqrtf(V::largest(longest)) * (127 / limit);
    return excess > 1 ? largest * excess : largest;
}

template <class V>
void quantise_narrow(const float* values, std::size_t count, Operand operand, QuantisedRows row) {
    std::size_t i = 0;
    while (i < count) {
        const std::size_t last = smaller(count, i + quantisation_group);
        const float range = narrow_range<V>(values + i, last - i, operand);
        *row.scales++ = range / 127.0F;
        while (i < last) {
            auto sums = V::splat(0.0F);
            for (const std::size_t end = smaller(last, i + narrow_run); i < end; i += V::lanes) {
                const auto x = load_some<V>(values + i, last - i);
                const auto whole = V::round(x * V::splat(127.0F / range));
                V::store_int8(row.values + i, whole);
                sums += whole;
            }
            *row.offsets++ = V::wrap_half_runs(V::sum_half_runs(sums) * V::splat(-128.0F));
        }
    }
    finish_row<V>(row.values, i, operand == Operand::weights);
}

/// Adds `length` values of each row, from `first` on, to `dots`.
template <class V, std::size_t rows, std::size_t length>
EARFUL_INLINE void add_run(typename V::Ints (&dots)[rows][V::tile_vectors], QuantisedRows input,
                           const std::int8_t* weights, std::size_t depth, std::size_t first) {
    const std::size_t runs = (depth + narrow_run - 1) / narrow_run;
    typename V::Ints halves[rows][V::tile_vectors];
    across_tile<V, rows>([&](std::size_t r, std::size_t v) {
        halves[r][v] = V::splat_int(input.offsets[r * runs + first / narrow_run]);
    });
    EARFUL_UNROLL
    for (std::size_t step = 0; step < length; step += 4) {
        add_four<V, rows>(halves, input.values + first + step, depth,
                          weights + (first + step) * panel_width);
    }
    across_tile<V, rows>(
        [&](std::size_t r, std::size_t v) { dots[r][v] += V::widen_halves(halves[r][v]); });
}

template <class V, std::size_t rows>
[[gnu::noinline]] void narrow_tile(QuantisedRows input, WeightPanels weights, std::size_t depth,
                                   float* sums) {
    sum_groups<V, rows>(input, weights, depth, sums, [&](auto& dots, std::size_t group) {
        across_tile<V, rows>([&](std::size_t r, std::size_t v) { dots[r][v] = V::splat_int(0); });
        const std::size_t last = smaller(depth, (group + 1) * quantisation_group);
        std::size_t k = group * quantisation_group;
        for (; k + narrow_run <= last; k += narrow_run)
            add_run<V, rows, narrow_run>(dots, input, weights.values, depth, k);
        if (k < last) [[unlikely]]
            add_run<V, rows, depth_step>(dots, input, weights.values, depth, k);
    });
}

template <class V>
void multiply_narrow(const Product& product, QuantisedRows input, WeightPanels weights) {
    const std::size_t depth = product.depth;
    const std::size_t groups = (depth + quantisation_group - 1) / quantisation_group;
    const std::size_t runs = (depth + narrow_run - 1) / narrow_run;
    for_each_tile<V, V::int8_tile_rows>(
        product, [&](auto rows, std::size_t row, std::size_t panel, float* sums) {
            narrow_tile<V, rows.value>({input.values + row * depth, input.scales + row * groups,
                                        input.offsets + row * runs},
                                       {weights.values + panel * depth * panel_width,
                                        weights.scales + panel * groups * panel_width, nullptr},
                                       depth, sums);
        });
}

}  // namespace earful::simd
