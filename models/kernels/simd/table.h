#pragma once

#include "models/kernels/kernels.h"
#include "models/kernels/simd/attention.h"
#include "models/kernels/simd/coarse_products.h"
#include "models/kernels/simd/elementwise.h"
#include "models/kernels/simd/long_products.h"
#include "models/kernels/simd/narrow_products.h"
#include "models/kernels/simd/peak.h"
#include "models/kernels/simd/relative_attention.h"
#include "models/kernels/simd/tiled_byte_attention.h"
#include "models/kernels/simd/wide_products.h"

// Gathers one instruction set's kernels into a table.
namespace earful::simd {

template <class V>
inline constexpr ByteKernels byte_kernels{
    .key_offset = V::sums == Sums::plain ? 0 : 128,
    .store = store_bytes<V>,
    .attend = attend_bytes<V>,
    .attend_relative = attend_relative<V>,
    .weigh = weigh_bytes<V>,
    .mix = mix_bytes<V>,
};

template <class V>
inline constexpr CoarseKernels coarse_kernels{quantisation_group, quantisation_group,
                                              coarse_tile_rows, quantise_coarse<V>,
                                              multiply_coarse<V>};
template <class V>
inline constexpr CoarseKernels long_kernels{rotated_span, long_group, 1, quantise_long<V>,
                                            multiply_wide<V, long_group>};

template <class V>
constexpr Kernels kernel_table(const char* name) noexcept {
    Kernels table{
        .name = name,
        .sums = V::sums,
        .quantise = nullptr,
        .multiply_int8 = nullptr,
        .coarse = nullptr,
        .multiply_f32 = multiply_f32<V>,
        .attend_tiled = attend_tiled<V>,
        .attend_half = attend_half<V>,
        .bytes = &byte_kernels<V>,
        .activate = activate<V>,
        .rectify = rectify<V>,
        .layer_norm = layer_norm<V>,
        .rms_norm = rms_norm<V>,
        .softmax = softmax<V>,
        .maximum = maximum<V>,
        .sum_exp = sum_exp<V>,
        .to_half = to_half<V>,
        .from_half = from_half<V>,
        .add_filtered = add_filtered<V>,
        .run_bare_loop = run_bare_loop<V>,
    };
    if constexpr (V::sums == Sums::narrow) {
        table.quantise = quantise_narrow<V>;
        table.multiply_int8 = multiply_narrow<V>;
        table.coarse = &coarse_kernels<V>;
    } else {
        table.quantise = quantise<V>;
        table.multiply_int8 = multiply_wide<V>;
        if constexpr (V::sums == Sums::wide) table.coarse = &long_kernels<V>;
    }
    return table;
}

}  // namespace earful::simd
