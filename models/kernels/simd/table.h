#pragma once

#include "models/kernels/kernels.h"
#include "models/kernels/simd/attention.h"
#include "models/kernels/simd/elementwise.h"
#include "models/kernels/simd/narrow_products.h"

namespace earful::simd {

template <class V>
constexpr Kernels kernel_table(const char* name) noexcept {
    Kernels table{
        .name = name,
        .sums = V::sums,
        .quantise = nullptr,
        .multiply_int8 = nullptr,
        .multiply_f32 = multiply_f32<V>,
        .attend_tiled = attend_tiled<V>,
        .attend_half = attend_half<V>,
        .activate = activate<V>,
        .layer_norm = layer_norm<V>,
        .rms_norm = rms_norm<V>,
        .softmax = softmax<V>,
        .maximum = maximum<V>,
        .sum_exp = sum_exp<V>,
        .to_half = to_half<V>,
        .from_half = from_half<V>,
        .add_filtered = add_filtered<V>,
    };
    if constexpr (V::sums == Sums::narrow) {
        table.quantise = quantise_narrow<V>;
        table.multiply_int8 = multiply_narrow<V>;
    } else {
        table.quantise = quantise<V>;
        table.multiply_int8 = multiply_int8<V>;
    }
    return table;
}

}  // namespace earful::simd
