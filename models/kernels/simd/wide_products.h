#pragma once

#include "models/kernels/simd/products.h"

// The int8 product for a CPU that sums the products of bytes in 32 bits.

namespace earful::simd {

/// One tile's width of a product's weights, and all of its inputs.
struct WideStrip {
    const Product& product;
    std::size_t column;
    QuantisedRows input;
    WeightPanels weights;
};

/// One tile's rows, and some whole groups of the depth.
struct WideStep {
    std::size_t row;
    std::size_t from;
    std::size_t to;
    float* sums;  ///< [rows, tile_width], from one step of these rows to the next.
    /// Later weights. It fetches `pace` bytes of them into the second-level cache for every four
    /// values of its depth.
    const std::int8_t* later;
    std::size_t pace;
};

template <class V, std::size_t rows, std::size_t group_size, Ending ending>
[[gnu::noinline, gnu::flatten]] void wide_tile(const WideStrip& strip, const WideStep& step) {
    alignas(64) static constexpr float zeros[rows * tile_width<V>] = {};
    const Product& product = strip.product;
    const std::size_t depth = product.depth;
    const std::size_t groups = (depth + group_size - 1) / group_size;
    const std::size_t panel_stride = vector_stride<V>(groups * panel_width, 1);
    const std::size_t stride = product.output_stride;
    float* const output = product.output + step.row * stride + strip.column;
    const std::int8_t* inputs = strip.input.values + step.row * depth + step.from;
    const std::int8_t* weights = strip.weights.values + step.from * panel_width;
    const std::int8_t* later = step.later;
    const std::size_t pace = step.pace;
    for (std::size_t group = step.from / group_size; group * group_size < step.to; ++group) {
        typename V::Ints dots[rows][V::tile_vectors];
        across_tile<V, rows>([&](std::size_t r, std::size_t v) {
            dots[r][v] =
                V::load_ints(strip.weights.offsets + v * panel_stride + group * panel_width);
        });
        const std::int8_t* const end = inputs + smaller(group_size, depth - group * group_size);
        do {
            __builtin_prefetch(later, 0, 2);
            later += pace;
            add_four<V, rows>(dots, inputs, depth, weights);
            weights += 4 * panel_width;
            inputs += 4;
        } while (inputs < end);

        const auto for_each_sum = [&](auto take) {
            const float* before = group == 0 ? zeros : step.sums;
            const float* input_scales = strip.input.scales + step.row * groups + group;
            typename V::Floats scales[V::tile_vectors];
            across_tile<V, 1>([&](std::size_t, std::size_t v) {
                scales[v] = V::load(strip.weights.scales + v * panel_stride + group * panel_width);
            });
            across_tile<V, rows>([&](std::size_t r, std::size_t v) {
                const std::size_t at = v * V::lanes;
                take(
                    r, at,
                    V::fma(V::to_floats(dots[r][v]), V::splat(input_scales[r * groups]) * scales[v],
                           V::load(before + r * tile_width<V> + at)));
            });
        };
        if (ending != Ending::any && group + 1 == groups) {
            const float* bias = product.bias + strip.column;
            return for_each_sum([&](std::size_t r, std::size_t at, auto sum) {
                store_ended<V, ending>(output + r * stride + at, sum, bias + at);
            });
        }
        for_each_sum([sums = step.sums](std::size_t r, std::size_t at, auto sum) {
            V::store(sums + r * tile_width<V> + at, sum);
        });
    }
    if (step.to == depth)
        finish_tile<V, Arithmetic::int8>(product, step.sums, step.row, rows, strip.column);
}

/// A slab of the strip stays in the first-level cache while every row passes it. The tiles share
/// the fetching of the next strip, so that memory works while they do.
template <class V, std::size_t group_size, Ending ending>
void multiply_strip(const WideStrip& strip) {
    constexpr std::size_t slab_depth = 512;
    static_assert(slab_depth % group_size == 0);
    constexpr std::size_t tile_rows = V::int8_tile_rows;
    constexpr std::size_t most_rows = 32 * tile_rows;
    const std::size_t count = strip.product.rows;
    const std::size_t depth = strip.product.depth;
    const std::size_t scales = (depth + group_size - 1) / group_size * tile_width<V>;
    for (std::size_t at = scales; at < 2 * scales; at += panel_width) {
        __builtin_prefetch(strip.weights.scales + at, 0, 2);
        __builtin_prefetch(strip.weights.offsets + at, 0, 2);
    }
    const std::size_t tiles = (count + tile_rows - 1) / tile_rows;
    const std::size_t pace = smaller(64, (4 * tile_width<V> + tiles - 1) / tiles);
    const std::int8_t* later = strip.weights.values + tile_width<V> * depth;
    const std::size_t slabs = (depth + slab_depth - 1) / slab_depth;
    const std::size_t stride = strip.product.output_stride;
    const float* output = strip.product.output + strip.column;
    alignas(64) float sums[most_rows * tile_width<V>];
    for (std::size_t first = 0; first < count; first += most_rows) {
        for (std::size_t slab = 0; slab < slabs; ++slab) {
            const std::size_t from = slab * slab_depth;
            const std::size_t to = smaller(depth, from + slab_depth);
            for (std::size_t row = first; row < smaller(count, first + most_rows);
                 row += tile_rows) {
                const WideStep step{row,   from, to, sums + (row - first) * tile_width<V>,
                                    later, pace};
                // The output is asked for in parts, because a burst of requests stalls the CPU.
                for (std::size_t r = row + slab; r < smaller(count, row + tile_rows); r += slabs)
                    prefetch_tile<V>(output + r * stride, 1, 0);
                later += pace * (to - from) / 4;
                if (row + tile_rows <= count) [[likely]] {
                    wide_tile<V, tile_rows, group_size, ending>(strip, step);
                } else {
                    with_count<tile_rows - 1>(count - row, [&](auto rows) {
                        wide_tile<V, rows.value, group_size, Ending::any>(strip, step);
                    });
                }
            }
        }
    }
}

template <class V, std::size_t group_size = quantisation_group>
void multiply_wide(const Product& product, QuantisedRows input, WeightPanels weights) {
    constexpr auto any = multiply_strip<V, group_size, Ending::any>;
    constexpr decltype(any) by_ending[] = {multiply_strip<V, group_size, Ending::store>,
                                           multiply_strip<V, group_size, Ending::accumulate>,
                                           multiply_strip<V, group_size, Ending::silu>, any};
    const auto whole = by_ending[static_cast<std::size_t>(ending_of(product))];
    const std::size_t groups = (product.depth + group_size - 1) / group_size;
    for (std::size_t column = 0; column < product.columns; column += tile_width<V>) {
        const WeightPanels own{weights.values + column * product.depth,
                               weights.scales + column * groups, weights.offsets + column * groups};
        (column + tile_width<V> <= product.columns ? whole : any)({product, column, input, own});
    }
}

}  // namespace earful::simd
