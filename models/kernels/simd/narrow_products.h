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

/// The square of the magnitude that becomes 127, for whole runs of values, each times `gain`.
template <class V, Operand operand, bool has_gain = false>
EARFUL_INLINE float squared_range(const float* values, std::size_t runs, float gain = 1) {
    constexpr float room = 127 / (operand == Operand::inputs ? longest_inputs : longest_weights);
    auto largest = V::splat(0.0F);
    for (const float* run = values; run < values + runs * narrow_run; run += narrow_run) {
        auto squares = V::splat(0.0F);
        auto magnitudes = V::splat(0.0F);
        EARFUL_UNROLL
        for (std::size_t i = 0; i < narrow_run; i += V::lanes) {
            const auto x = has_gain ? V::load(run + i) * V::splat(gain) : V::load(run + i);
            const auto square = x * x;
            squares += square;
            // One instruction adds two products, and saturates. 255 * 128 just fits.
            const auto pairs = x + V::swap_pairs(x);
            magnitudes = V::max(
                magnitudes, operand == Operand::inputs ? V::max(square, pairs * pairs) : square);
        }
        const auto lengths = V::sum_half_runs(squares) * V::splat(room * room);
        largest = V::max(largest, V::max(magnitudes, lengths));
    }
    return V::largest(largest);
}

template <class V, Operand operand>
EARFUL_INLINE float narrow_range(const float* values, std::size_t runs) {
    const float squared = squared_range<V, operand>(values, runs);
    if (squared > 1e-30F && squared < 1e30F) [[likely]]
        return __builtin_sqrtf(squared);
    const float gain = squared < 1 ? 0x1p64F : 0x1p-64F;  // So that the squares fit.
    return __builtin_sqrtf(squared_range<V, operand, true>(values, runs, gain)) / gain + 1e-30F;
}

template <class V, Operand operand>
EARFUL_INLINE void quantise_runs(const float* values, std::size_t runs, QuantisedRows row) {
    static_assert(narrow_run == 4 * V::lanes);
    constexpr std::size_t group = quantisation_group / narrow_run;
    // Two loops, so that no rounding waits for its own square root.
    for (std::size_t run = 0; run < runs; run += group) {
        row.scales[run / group] =
            narrow_range<V, operand>(values + run * narrow_run, smaller(group, runs - run)) / 127;
    }
    for (std::size_t run = 0; run < runs; ++run) {
        auto bytes =
            V::round_four_vectors(values + run * narrow_run, V::splat(1 / row.scales[run / group]));
        row.offsets[run] = V::half_run_offsets(bytes);
        if (operand == Operand::weights) bytes ^= static_cast<std::int32_t>(0x80808080U);
        std::memcpy(row.values + run * narrow_run, &bytes, sizeof bytes);
    }
}

template <class V, Operand operand>
void quantise_narrow(const float* values, std::size_t count, QuantisedRows row) {
    if (count % narrow_run == 0) [[likely]]
        return quantise_runs<V, operand>(values, count / narrow_run, row);
    const std::size_t whole = count - count % quantisation_group;
    quantise_runs<V, operand>(values, whole / narrow_run, row);

    const std::size_t rest = count - whole;
    float padded[quantisation_group] = {};
    std::int8_t rounded[quantisation_group];
    std::memcpy(padded, values + whole, rest * sizeof(float));
    quantise_runs<V, operand>(
        padded, (rest + narrow_run - 1) / narrow_run,
        {rounded, row.scales + whole / quantisation_group, row.offsets + whole / narrow_run});
    std::memcpy(row.values + whole, rounded, (rest + depth_step - 1) / depth_step * depth_step);
}

template <class V>
void quantise_narrow(const float* values, std::size_t count, Operand operand, QuantisedRows row) {
    if (operand == Operand::inputs) return quantise_narrow<V, Operand::inputs>(values, count, row);
    quantise_narrow<V, Operand::weights>(values, count, row);
}

/// Calls `body(first, Count<length>)` on the runs of `count` values, a multiple of `depth_step`.
template <class Body>
EARFUL_INLINE void for_each_run(std::size_t count, Body body) {
    std::size_t first = 0;
    for (; first + narrow_run <= count; first += narrow_run) body(first, Count<narrow_run>{});
    if (first < count) [[unlikely]]
        body(first, Count<depth_step>{});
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
        prefetch_after(weights + (first + step) * panel_width);
        add_four<V, rows>(halves, input.values + first + step, depth,
                          weights + (first + step) * panel_width);
    }
    across_tile<V, rows>(
        [&](std::size_t r, std::size_t v) { dots[r][v] += V::widen_halves(halves[r][v]); });
}

/// Scales what `multiply(dots, group)` gives for each group, and writes their sum.
template <class V, std::size_t rows, class Multiply>
EARFUL_INLINE void sum_groups(QuantisedRows input, WeightPanels weights, std::size_t groups,
                              float* sums, Multiply multiply) {
    const std::size_t scale_stride = vector_stride<V>(groups * panel_width, 1);
    across_tile<V, rows>([&](std::size_t r, std::size_t v) {
        V::store(sums + r * tile_width<V> + v * V::lanes, V::splat(0.0F));
    });
    for (std::size_t group = 0; group < groups; ++group) {
        typename V::Ints dots[rows][V::tile_vectors];
        multiply(dots, group);
        asm volatile("" : "+r"(sums));  // Or GCC keeps a second copy of the sums on the stack.
        across_tile<V, rows>([&](std::size_t r, std::size_t v) {
            float* sum = sums + r * tile_width<V> + v * V::lanes;
            const auto scale = V::splat(input.scales[r * groups + group]) *
                               V::load(weights.scales + v * scale_stride + group * panel_width);
            V::store(sum, V::fma(V::to_floats(dots[r][v]), scale, V::load(sum)));
        });
    }
}

template <class V, std::size_t rows>
[[gnu::noinline]] void narrow_tile(const QuantisedRows& rounded, const WeightPanels& panels,
                                   std::size_t depth, float* sums) {
    const QuantisedRows input = rounded;
    const WeightPanels weights = panels;
    const std::size_t groups = (depth + quantisation_group - 1) / quantisation_group;
    sum_groups<V, rows>(input, weights, groups, sums, [&](auto& dots, std::size_t group) {
        across_tile<V, rows>([&](std::size_t r, std::size_t v) { dots[r][v] = V::splat_int(0); });
        const std::size_t last = smaller(depth, (group + 1) * quantisation_group);
        const std::size_t k = group * quantisation_group;
        for_each_run(last - k, [&](std::size_t first, auto length) {
            add_run<V, rows, length.value>(dots, input, weights.values, depth, k + first);
        });
    });
}

template <class V>
void multiply_narrow(const Product& product, QuantisedRows input, WeightPanels weights) {
    const std::size_t depth = product.depth;
    const std::size_t groups = (depth + quantisation_group - 1) / quantisation_group;
    const std::size_t runs = (depth + narrow_run - 1) / narrow_run;
    for_each_tile<V, Arithmetic::int8, V::int8_tile_rows>(
        product, [&](auto rows, std::size_t row, std::size_t panel, float* sums) {
            narrow_tile<V, rows.value>({input.values + row * depth, input.scales + row * groups,
                                        input.offsets + row * runs},
                                       {weights.values + panel * depth * panel_width,
                                        weights.scales + panel * groups * panel_width, nullptr},
                                       depth, sums);
        });
}

}  // namespace earful::simd
