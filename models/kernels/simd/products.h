#pragma once

#include "models/kernels/kernels.h"
#include "models/kernels/simd/elementwise.h"
#include "models/kernels/simd/vectors.h"

// Matrix products in float and int8, for any kind of vector.
namespace earful::simd {

/// Pads `count` rounded values with zeros, and makes them unsigned if need be.
template <class V>
EARFUL_INLINE void finish_row(std::int8_t* values, std::size_t count, bool is_unsigned) {
    for (; count % depth_step != 0; ++count) values[count] = 0;
    if (!is_unsigned) return;
    for (std::size_t i = 0; i < count; ++i) values[i] = static_cast<std::int8_t>(values[i] ^ -128);
}

/// Rounds and pads one group, and returns its scale. Only weights get an offset.
template <class V>
EARFUL_INLINE float quantise_group(const float* values, std::size_t count, Operand operand,
                                   std::int8_t* rounded, std::int32_t& offset) {
    constexpr std::size_t chains = 4;
    constexpr std::size_t step = chains * V::lanes;
    const std::size_t bulk = count - count % step;
    typename V::Floats magnitudes[chains];
    for (auto& chain : magnitudes) chain = V::splat(1e-30F);
    for (std::size_t i = 0; i < bulk; i += step) {
        EARFUL_UNROLL
        for (std::size_t c = 0; c < chains; ++c)
            magnitudes[c] = V::max(magnitudes[c], V::abs(V::load(values + i + c * V::lanes)));
    }
    auto all = V::max(V::max(magnitudes[0], magnitudes[1]), V::max(magnitudes[2], magnitudes[3]));
    for (std::size_t i = bulk; i < count; i += V::lanes)
        all = V::max(all, V::abs(load_some<V>(values + i, count - i)));
    const float largest = V::largest(all);

    const auto factor = V::splat(127.0F / largest);
    for (std::size_t i = 0; i < bulk; i += V::lanes)
        V::store_int8(rounded + i, V::round(V::load(values + i) * factor));
    for (std::size_t i = bulk; i < count; i += V::lanes)
        V::store_int8(rounded + i, V::round(load_some<V>(values + i, count - i) * factor));
    offset = 0;
    if (operand == Operand::weights && V::sums != Sums::plain) {
        std::int32_t sum = 0;
        for (std::size_t i = 0; i < count; ++i) sum += rounded[i];
        offset = -128 * sum;
    }
    finish_row<V>(rounded, count, operand == Operand::inputs && V::sums != Sums::plain);
    return largest / 127.0F;
}

template <class V>
void quantise(const float* values, std::size_t count, Operand operand, QuantisedRows row) {
    for (std::size_t first = 0; first < count; first += quantisation_group) {
        *row.scales++ =
            quantise_group<V>(values + first, smaller(quantisation_group, count - first), operand,
                              row.values + first, *row.offsets++);
    }
}

/// Sums of one register tile, in memory: [rows, tile_width].
template <class V>
constexpr std::size_t tile_width = V::tile_vectors* V::lanes;

/// How far the next vector of columns lies, when a panel takes `panel_size` elements and a column
/// in it `column_size`.
template <class V>
EARFUL_INLINE std::size_t vector_stride(std::size_t panel_size, std::size_t column_size) {
    static_assert(V::lanes == panel_width || tile_width<V> == panel_width);
    return V::lanes == panel_width ? panel_size : V::lanes * column_size;
}

/// Adds the bias to a tile's sums, and stores what `activate` makes of them.
template <class V, class Activate>
EARFUL_INLINE void store_tile(const Product& product, const float* sums, std::size_t first_row,
                              std::size_t rows, std::size_t first_column, Activate activate) {
    const std::size_t columns = product.columns - first_column;
    const std::size_t stride = product.output_stride;
    const bool accumulate = product.accumulate;
    const float* bias = product.bias + first_column;
    float* output = product.output + first_row * stride + first_column;
    const auto store = [&](std::size_t c, std::size_t count) {
        auto value = activate(V::load(sums + c) + V::load(bias + c));
        if (accumulate) value += load_some<V>(output + c, count);
        store_some<V>(output + c, count, value);
    };
    if (columns >= tile_width<V>) [[likely]] {
        for (std::size_t r = 0; r < rows; ++r, sums += tile_width<V>, output += stride)
            across_tile<V, 1>([&](std::size_t, std::size_t v) { store(v * V::lanes, V::lanes); });
        return;
    }
    for (std::size_t r = 0; r < rows; ++r, sums += tile_width<V>, output += stride) {
        for (std::size_t c = 0; c < columns; c += V::lanes) store(c, columns - c);
    }
}

template <class V, Arithmetic kind>
[[gnu::flatten]] void finish_tile(const Product& product, const float* sums, std::size_t row,
                                  std::size_t rows, std::size_t column) {
    const Activation activation = product.activation;
    const auto with = [&](auto activate) {
        store_tile<V>(product, sums, row, rows, column, activate);
    };
    if (activation == Activation::none) return with([](auto x) { return x; });
    if (activation == Activation::relu)
        return with([](auto x) { return activated<V>(Activation::relu, x); });
    if (activation == Activation::gelu && kind == Arithmetic::int8)
        return with([](auto x) { return rough_gelu<V>(x); });
    if (activation == Activation::silu && kind == Arithmetic::int8)
        return with([](auto x) { return rough_silu<V>(x); });
    with([activation](auto x) { return activated<V>(activation, x); });
}

/// Asks for every cache line of a tile's output, so that they arrive while it is summed.
template <class V>
EARFUL_INLINE void prefetch_tile(const float* output, std::size_t rows, std::size_t stride) {
    constexpr std::size_t line = 64 / sizeof(float);
    for (std::size_t r = 0; r < rows; ++r, output += stride) {
        for (std::size_t c = 0; c < tile_width<V>; c += line) __builtin_prefetch(output + c, 1);
    }
}

/// Covers a product with tiles. A strip of weights stays in cache while every row passes it.
/// Tiles take their operands by reference: copying a fresh struct to the stack stalls the CPU.
template <class V, Arithmetic kind, std::size_t tile_rows, class Tile>
EARFUL_INLINE void for_each_tile(const Product& product, Tile tile) {
    alignas(64) float sums[tile_rows * tile_width<V>];
    for (std::size_t column = 0; column < product.columns; column += tile_width<V>) {
        for (std::size_t row = 0; row < product.rows; row += tile_rows) {
            const std::size_t rows = smaller(tile_rows, product.rows - row);
            prefetch_tile<V>(product.output + row * product.output_stride + column, rows,
                             product.output_stride);
            with_count<tile_rows>(rows, [&](auto n) { tile(n, row, column / panel_width, sums); });
            finish_tile<V, kind>(product, sums, row, rows, column);
        }
    }
}

/// Adds the products of four values of each row with four of each column.
template <class V, std::size_t rows>
EARFUL_INLINE void add_four(typename V::Ints (&dots)[rows][V::tile_vectors],
                            const std::int8_t* inputs, std::size_t depth,
                            const std::int8_t* weights) {
    typename V::Ints columns[V::tile_vectors];
    EARFUL_UNROLL
    for (std::size_t v = 0; v < V::tile_vectors; ++v)
        columns[v] = V::load_ints(weights + v * vector_stride<V>(depth * panel_width, 4));
    EARFUL_UNROLL
    for (std::size_t r = 0; r < rows; ++r) {
        const auto four = splat_four<V>(inputs + r * depth);
        EARFUL_UNROLL
        for (std::size_t v = 0; v < V::tile_vectors; ++v) {
            dots[r][v] = V::sums == Sums::narrow ? V::add_dot4(dots[r][v], columns[v], four)
                                                 : V::add_dot4(dots[r][v], four, columns[v]);
        }
    }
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

/// Later weights, which a tile fetches into the second-level cache: `step` bytes for every four
/// values of its depth.
struct Advance {
    const std::int8_t* next;
    std::size_t step;
};

template <class V, std::size_t rows, std::size_t group_size>
[[gnu::noinline]] void int8_tile(const QuantisedRows& rounded, const WeightPanels& panels,
                                 std::size_t depth, Advance advance, float* sums) {
    const QuantisedRows input = rounded;
    const WeightPanels weights = panels;
    const std::size_t groups = (depth + group_size - 1) / group_size;
    const std::size_t offset_stride = vector_stride<V>(groups * panel_width, 1);
    sum_groups<V, rows>(input, weights, groups, sums, [&](auto& dots, std::size_t group) {
        across_tile<V, rows>([&](std::size_t r, std::size_t v) {
            dots[r][v] = V::load_ints(weights.offsets + v * offset_stride + group * panel_width);
        });
        const std::size_t last = smaller(depth, (group + 1) * group_size);
        std::size_t k = group * group_size;
        do {
            __builtin_prefetch(advance.next, 0, 2);
            advance.next += advance.step;
            add_four<V, rows>(dots, input.values + k, depth, weights.values + k * panel_width);
        } while ((k += 4) < last);
    });
}

template <class V, std::size_t group_size = quantisation_group>
void multiply_int8(const Product& product, QuantisedRows input, WeightPanels weights) {
    const std::size_t depth = product.depth;
    const std::size_t groups = (depth + group_size - 1) / group_size;
    constexpr std::size_t strip_panels = tile_width<V> / panel_width;
    // The tiles of a strip share the fetching of the next, so that memory works while they do.
    const std::size_t tiles = (product.rows + V::int8_tile_rows - 1) / V::int8_tile_rows;
    const std::size_t step = smaller(64, (4 * tile_width<V> + tiles - 1) / tiles);
    for_each_tile<V, Arithmetic::int8, V::int8_tile_rows>(
        product, [&](auto rows, std::size_t row, std::size_t panel, float* sums) {
            const QuantisedRows from_row{input.values + row * depth, input.scales + row * groups,
                                         nullptr};
            const std::int8_t* values = weights.values + panel * depth * panel_width;
            const std::size_t at = panel * groups * panel_width;
            for (std::size_t i = 0; row == 0 && i < strip_panels * groups; ++i) {
                const std::size_t later = at + (strip_panels * groups + i) * panel_width;
                __builtin_prefetch(weights.scales + later, 0, 2);
                __builtin_prefetch(weights.offsets + later, 0, 2);
            }
            const std::size_t done = row / V::int8_tile_rows * step * depth / 4;
            int8_tile<V, rows.value, group_size>(
                from_row, {values, weights.scales + at, weights.offsets + at}, depth,
                {values + tile_width<V> * depth + done, step}, sums);
        });
}

/// Writes A * B to `output`, [rows, tile_width].
template <class V, std::size_t rows>
[[gnu::noinline]] void float_tile(const Scalars& a, const Vectors& b, std::size_t depth,
                                  float* output) {
    typename V::Floats sums[rows][V::tile_vectors];
    across_tile<V, rows>([&](std::size_t r, std::size_t v) { sums[r][v] = V::splat(0.0F); });
    multiply_add<V, rows>(sums, a, b, depth);
    across_tile<V, rows>([&](std::size_t r, std::size_t v) {
        V::store(output + r * tile_width<V> + v * V::lanes, sums[r][v]);
    });
}

template <class V>
void multiply_f32(const Product& product, const float* input, const float* weights) {
    const std::size_t depth = product.depth;
    for_each_tile<V, Arithmetic::f32, V::float_tile_rows>(
        product, [&](auto rows, std::size_t row, std::size_t panel, float* sums) {
            const Vectors columns{weights + panel * depth * panel_width, panel_width,
                                  vector_stride<V>(depth * panel_width, 1)};
            float_tile<V, rows.value>({input + row * depth, depth, 1}, columns, depth, sums);
        });
}

}  // namespace earful::simd
