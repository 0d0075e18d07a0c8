#pragma once

#include "models/kernels/kernels.h"
#include "models/kernels/simd/attention.h"
#include "models/kernels/simd/elementwise.h"
#include "models/kernels/simd/products.h"

namespace earful::simd {

template <class V>
constexpr Kernels kernel_table(const char* name) noexcept {
    return {
        .name = name,
        .weight_rounding = V::weight_rounding,
        .quantise = quantise<V>,
        .multiply_int8 = multiply_int8<V>,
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
}

}  // namespace earful::simd
