#pragma once

#include "models/kernels/kernels.h"
#include "models/kernels/simd/elementwise.h"
#include "models/kernels/simd/vectors.h"

// The float product, and the parts that the int8 products share, for any kind of vector.
namespace earful::simd {

/// Of `count` values. It is never zero.
template <class V>
EARFUL_INLINE float largest_magnitude(const float* values, std::size_t count) {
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
    return V::largest(all);
}

/// Rounds one group so that `largest` becomes 127, and pads it. Returns its offset, which only
/// weights for wide sums have.
template <class V>
EARFUL_INLINE std::int32_t round_group(const float* values, std::size_t count, float largest,
                                       Operand operand, std::int8_t* rounded) {
    constexpr std::size_t step = 4 * V::lanes;
    const bool is_unsigned = operand == Operand::inputs && V::sums != Sums::plain;
    const bool has_offset = operand == Operand::weights && V::sums == Sums::wide;
    const auto flip = V::splat_int(is_unsigned ? static_cast<std::int32_t>(0x80808080U) : 0);
    const auto factor = V::splat(127.0F / largest);
    auto sums = V::splat_int(0);
    const auto round = [&](const float* from, std::int8_t* to, std::size_t size) {
        const auto bytes = V::round_four_vectors(from, factor) ^ flip;
        if (has_offset) sums = V::add_dot4(sums, V::splat_int(0x01010101), bytes);
        std::memcpy(to, &bytes, size);
    };
    const std::size_t bulk = count - count % step;
    for (std::size_t i = 0; i < bulk; i += step) round(values + i, rounded + i, step);
    if (const std::size_t rest = count - bulk; rest > 0) [[unlikely]] {
        float padded[step] = {};
        std::memcpy(padded, values + bulk, rest * sizeof(float));
        round(padded, rounded + bulk, (rest + depth_step - 1) / depth_step * depth_step);
    }
    return has_offset ? -128 * static_cast<std::int32_t>(V::sum(V::to_floats(sums))) : 0;
}

template <class V>
void quantise(const float* values, std::size_t count, Operand operand, QuantisedRows row) {
    for (std::size_t first = 0; first < count; first += quantisation_group) {
        const std::size_t size = smaller(quantisation_group, count - first);
        const float largest = largest_magnitude<V>(values + first, size);
        *row.scales++ = largest / 127;
        *row.offsets++ = round_group<V>(values + first, size, largest, operand, row.values + first);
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
[[gnu::noinline, gnu::flatten]] void finish_tile(const Product& product, const float* sums,
                                                 std::size_t row, std::size_t rows,
                                                 std::size_t column) {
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

/// The endings that most products have are part of a tile's own code.
enum class Ending : std::uint8_t { store, accumulate, silu, any };

EARFUL_INLINE Ending ending_of(const Product& product) {
    if (product.activation == Activation::none)
        return product.accumulate ? Ending::accumulate : Ending::store;
    return product.activation == Activation::silu && !product.accumulate ? Ending::silu
                                                                         : Ending::any;
}

/// Gives what `finish_tile` would.
template <class V, Ending ending>
EARFUL_INLINE void store_ended(float* to, typename V::Floats sum, const float* bias) {
    auto value = sum + V::load(bias);
    if constexpr (ending == Ending::silu) value = rough_silu<V>(value);
    V::store(to, ending == Ending::accumulate ? value + V::load(to) : value);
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
