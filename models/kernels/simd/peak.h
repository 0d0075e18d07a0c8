#pragma once

#include "models/kernels/simd/coarse_products.h"

// The bare inner loops, whose speed bounds that of the products.
namespace earful::simd {

template <class V>
std::size_t run_bare_loop(Arithmetic kind, std::size_t rounds, float* scratch) {
    constexpr std::size_t depth = 32;
    constexpr std::size_t rows = V::float_tile_rows;
    if (kind == Arithmetic::f32) {
        typename V::Floats sums[rows][V::tile_vectors] = {};
        for (std::size_t i = 0; i < rounds; ++i) {
            const float* data = scratch + i % 2 * V::lanes;  // Nothing can be hoisted.
            multiply_add<V, rows>(sums, {data, depth, 1}, {data, tile_width<V>, V::lanes}, depth);
        }
        std::memcpy(scratch, sums, sizeof sums);
    } else if constexpr (V::sums == Sums::narrow) {
        typename V::Ints halves[coarse_tile_rows][V::tile_vectors] = {};
        for (std::size_t i = 0; i < rounds; ++i) {
            const auto* data = reinterpret_cast<const std::int8_t*>(scratch + i % 2 * V::lanes);
            add_coarse_run<V, coarse_tile_rows>(halves, data, data);
        }
        across_tile<V, coarse_tile_rows>([&](std::size_t r, std::size_t v) {
            V::store(scratch + r * tile_width<V> + v * V::lanes, V::to_floats(halves[r][v]));
        });
        return rounds * coarse_tile_rows * depth * tile_width<V>;
    } else {
        typename V::Ints dots[rows][V::tile_vectors] = {};
        for (std::size_t i = 0; i < rounds; ++i) {
            const auto* data = reinterpret_cast<const std::int8_t*>(scratch + i % 2 * V::lanes);
            EARFUL_UNROLL
            for (std::size_t k = 0; k < depth; k += 4)
                add_four<V, rows>(dots, data + k, depth, data + k * panel_width);
        }
        std::memcpy(scratch, dots, sizeof dots);
    }
    return rounds * rows * depth * tile_width<V>;
}

}  // namespace earful::simd
