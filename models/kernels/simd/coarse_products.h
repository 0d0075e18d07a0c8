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

/// Walsh and Hadamard's transform of so many vectors.
template <class V, std::size_t vectors>
EARFUL_INLINE void rotate(const float* values, typename V::Floats* x) {
    if constexpr (vectors == 1) {
        *x = V::load_rotated(values);
    } else {
        constexpr std::size_t half = vectors / 2;
        rotate<V, half>(values, x);
        rotate<V, half>(values + half * V::lanes, x + half);
        butterflies<V, half>(x);
    }
}

/// A group that lacks the last step of its rotation, which makes the neighbours x + y and x - y.
/// Rotating both sides only multiplies a dot product by the group's size.
///
/// Any order of the values will do, if both sides have it. In this one no limit needs a shuffle:
/// each lane of two x and their y becomes a four. Of every four x, two are low and two are high.
template <class V>
struct RotatedGroup {
    using Floats = typename V::Floats;
    static constexpr std::size_t vectors = quantisation_group / V::lanes / 2;

    template <Operand operand>
    EARFUL_INLINE void fill(const float* values) {
        Floats own[vectors];
        rotate<V, vectors>(values, own);
        EARFUL_UNROLL
        for (std::size_t v = 0; v < vectors; ++v) x[v] = own[v];
        rotate<V, vectors>(values + vectors * V::lanes, own);
        const Floats zero = V::splat(0.0F);
        Floats largest[] = {zero, zero};
        Floats sums[] = {zero, zero, zero, zero};
        EARFUL_UNROLL
        for (std::size_t v = 0; v < vectors; ++v) {
            y[v] = own[v];
            const Floats first = V::abs(x[v]);
            const Floats second = V::abs(own[v]);
            // In the signed factor the neighbours' sum counts too, and that is twice x.
            const bool is_signed = (v % 4 >= 2) == (operand == Operand::inputs);
            largest[v % 2] =
                V::max(largest[v % 2], first + (is_signed ? V::max(first, second) : second));
            sums[v % 4] = V::fma(first, first, V::fma(second, second, sums[v % 4]));
        }
        magnitudes = V::max(largest[0], largest[1]);
        squares = V::sum_each(sums[0] + sums[2], sums[1] + sums[3]);
    }

    /// The square of the least step that keeps the group within the limits.
    EARFUL_INLINE float squared_step() const {
        return V::largest(
            V::max(magnitudes * magnitudes * V::splat(1 / (largest_coarse * largest_coarse)),
                   squares * V::splat(2 / (longest_coarse * longest_coarse))));
    }

    /// Writes the values times `factor` as bytes, and returns their offset.
    template <Operand operand>
    EARFUL_INLINE std::int32_t round(float factor, std::int8_t* bytes) const {
        const Floats up = V::splat(factor);
        const auto fours = [&](std::size_t v) {
            const Floats first = x[v] * up;
            const Floats next = x[v + 1] * up;
            return V::round_fours(V::fma(y[v], up, first), V::fma(-y[v], up, first),
                                  V::fma(y[v + 1], up, next), V::fma(-y[v + 1], up, next));
        };
        const auto terms = V::store_eights(fours(0), fours(2), operand, bytes);
        return V::negated_sums(V::add_halves(
            terms, V::store_eights(fours(4), fours(6), operand, bytes + 2 * narrow_run)));
    }

    Floats x[vectors];
    Floats y[vectors];
    Floats magnitudes;
    Floats squares;  ///< Half of each half's squared length, in some lane.
};

/// Fills `group` again, times a gain with which its squares fit a float. Returns that gain.
template <class V, Operand operand>
[[gnu::noinline, gnu::cold]] float refill(RotatedGroup<V>& group, const float* values) {
    const float gain = group.squared_step() < 1 ? 0x1p64F : 0x1p-64F;
    float scaled[quantisation_group];
    for (std::size_t i = 0; i < quantisation_group; ++i) scaled[i] = values[i] * gain;
    group.template fill<operand>(scaled);
    return gain;
}

template <class V, Operand operand>
[[gnu::flatten]] void quantise_coarse(const FloatRows& source, QuantisedRows tile) {
    constexpr float unrotated = std::numbers::sqrt2_v<float> / 16;  // 1 / sqrt(128)
    constexpr std::size_t together =
        2 * coarse_tile_rows;  // So that none waits for its square root.
    const std::size_t places = source.columns / quantisation_group * coarse_tile_rows;
    RotatedGroup<V> rotated[together];
    float factors[together];
    for (std::size_t first = 0; first < places; first += together) {
        const auto for_each = [&](auto step) {
            for (std::size_t at = first; at < smaller(first + together, places); ++at) {
                if (at % coarse_tile_rows < source.rows) step(at, at - first);
            }
        };
        const auto values = [&](std::size_t at) {
            return source.values + at % coarse_tile_rows * source.stride +
                   at / coarse_tile_rows * quantisation_group;
        };
        for_each([&](auto at, auto i) { rotated[i].template fill<operand>(values(at)); });
        for_each([&](auto at, auto i) {
            const float squared = rotated[i].squared_step();
            float step = __builtin_sqrtf(squared);
            tile.scales[at] = step * unrotated;
            const bool fits = squared > 1e-30F && squared < 1e30F;
            if (!fits) [[unlikely]] {
                const float gain = refill<V, operand>(rotated[i], values(at));
                step = __builtin_sqrtf(rotated[i].squared_step()) + 1e-15F;
                tile.scales[at] = step * unrotated / gain;
            }
            factors[i] = 1 / step;
        });
        for_each([&](auto at, auto i) {
            tile.offsets[at] = rotated[i].template round<operand>(
                factors[i], tile.values + at * quantisation_group);
        });
    }
}

template <class V>
void quantise_coarse(const FloatRows& source, Operand operand, QuantisedRows tile) {
    if (operand == Operand::inputs) return quantise_coarse<V, Operand::inputs>(source, tile);
    quantise_coarse<V, Operand::weights>(source, tile);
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

/// One panel of a product's weights, and all of its inputs.
struct CoarsePanel {
    const Product& product;
    std::size_t column;
    QuantisedRows input;
    WeightPanels weights;
};

template <class V, std::size_t rows, Ending ending>
EARFUL_INLINE void end_coarse_tile(const CoarsePanel& panel, std::size_t row, const float* sums) {
    const Product& product = panel.product;
    if constexpr (ending == Ending::any)
        return finish_tile<V, Arithmetic::int8>(product, sums, row, rows, panel.column);
    const std::size_t stride = product.output_stride;
    float* output = product.output + row * stride + panel.column;
    const float* bias = product.bias + panel.column;
    across_tile<V, rows>([&](std::size_t r, std::size_t v) {
        store_ended<V, ending>(output + r * stride + v * V::lanes,
                               V::load(sums + r * panel_width + v * V::lanes), bias + v * V::lanes);
    });
}

/// It fetches so many `lines` of the cache from `later` for each of its groups, for a later tile.
template <class V, std::size_t rows, Ending ending>
[[gnu::noinline, gnu::flatten]] void coarse_tile(const CoarsePanel& panel, std::size_t row,
                                                 const std::int8_t* later, std::size_t lines) {
    alignas(64) static constexpr float zeros[rows * panel_width] = {};
    alignas(64) float room[rows * panel_width];
    const Product& product = panel.product;
    std::size_t groups = product.depth / quantisation_group;
    QuantisedRows input{panel.input.values + row * product.depth, panel.input.scales + row * groups,
                        panel.input.offsets + row * groups};
    WeightPanels weights = panel.weights;
    prefetch_tile<V>(product.output + row * product.output_stride + panel.column, rows,
                     product.output_stride);
    float* sums = room;
    const float* before = zeros;
    do {
        for (std::size_t line = 0; line < lines; ++line, later += 64)
            __builtin_prefetch(later, 0, 2);
        typename V::Ints halves[rows][V::tile_vectors];
        across_tile<V, rows>([&](std::size_t r, std::size_t v) {
            halves[r][v] = V::add_halves(V::splat_int(input.offsets[r]),
                                         V::load_ints(weights.offsets + v * V::lanes));
        });
#pragma GCC unroll 2
        for (std::size_t k = 0; k < quantisation_group; k += narrow_run)
            add_coarse_run<V, rows>(halves, input.values + k, weights.values + k * panel_width);
        // Or GCC keeps a second copy of the sums on the stack.
        asm volatile("" : "+r"(sums), "+r"(before));
        const typename V::Floats scales[] = {V::load(weights.scales),
                                             V::load(weights.scales + V::lanes)};
        typename V::Floats own[rows];
        for (std::size_t r = 0; r < rows; ++r) own[r] = V::splat(input.scales[r]);
        across_tile<V, rows>([&](std::size_t r, std::size_t v) {
            const std::size_t at = r * panel_width + v * V::lanes;
            V::store(sums + at, V::fma(V::to_floats(V::widen_halves(halves[r][v])),
                                       own[r] * scales[v], V::load(before + at)));
        });
        before = sums;
        input = {input.values + coarse_tile_rows * quantisation_group,
                 input.scales + coarse_tile_rows, input.offsets + coarse_tile_rows};
        weights = {weights.values + panel_width * quantisation_group, weights.scales + panel_width,
                   weights.offsets + panel_width};
    } while (--groups > 0);
    end_coarse_tile<V, rows, ending>(panel, row, sums);
}

/// The tiles of a panel share the fetching of the next, so that memory works while they do.
template <class V, Ending ending>
void multiply_panel(const CoarsePanel& panel) {
    constexpr std::size_t group_lines = quantisation_group * panel_width / 64;
    const std::size_t count = panel.product.rows;
    const std::size_t groups = panel.product.depth / quantisation_group;
    const std::size_t tiles = (count + coarse_tile_rows - 1) / coarse_tile_rows;
    const std::size_t share = (group_lines + tiles - 1) / tiles;
    for (std::size_t group = groups; group < 2 * groups; ++group) {
        __builtin_prefetch(panel.weights.scales + group * panel_width, 0, 2);
        __builtin_prefetch(panel.weights.offsets + group * panel_width, 0, 2);
    }
    for (std::size_t row = 0, done = 0; row < count; row += coarse_tile_rows) {
        const std::int8_t* later = panel.weights.values + (group_lines + done) * groups * 64;
        const std::size_t lines = smaller(share, group_lines - done);
        done += lines;
        if (row + coarse_tile_rows <= count) [[likely]] {
            coarse_tile<V, coarse_tile_rows, ending>(panel, row, later, lines);
        } else {
            with_count<coarse_tile_rows - 1>(count - row, [&](auto rows) {
                coarse_tile<V, rows.value, Ending::any>(panel, row, later, lines);
            });
        }
    }
}

template <class V>
void multiply_coarse(const Product& product, QuantisedRows input, WeightPanels weights) {
    const std::size_t groups = product.depth / quantisation_group;
    constexpr decltype(&multiply_panel<V, Ending::any>) by_ending[] = {
        multiply_panel<V, Ending::store>, multiply_panel<V, Ending::accumulate>,
        multiply_panel<V, Ending::silu>, multiply_panel<V, Ending::any>};
    const auto whole = by_ending[static_cast<std::size_t>(ending_of(product))];
    for (std::size_t column = 0; column < product.columns; column += panel_width) {
        const WeightPanels own{weights.values + column * product.depth,
                               weights.scales + column * groups, weights.offsets + column * groups};
        (column + panel_width <= product.columns
             ? whole
             : multiply_panel<V, Ending::any>)({product, column, input, own});
    }
}

}  // namespace earful::simd
