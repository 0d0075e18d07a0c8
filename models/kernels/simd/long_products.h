#pragma once

#include "models/kernels/simd/products.h"

// `CoarseKernels` for a CPU with VNNI. There, scaling the sums of every 128 products takes an
// eighth of the time, so groups are four times as long.

namespace earful::simd {

inline constexpr std::size_t long_group = 512;
/// Sixteen values, this far apart, are rotated together. No vector's lanes need then be shuffled.
inline constexpr std::size_t rotation_stride = 16;
inline constexpr std::size_t rotated_span = 16 * rotation_stride;

/// Walsh and Hadamard's transform, which makes the values four times as long, as a vector.
template <class V, std::size_t count>
EARFUL_INLINE void rotate_across(const float* values, typename V::Floats* x) {
    if constexpr (count == 1) {
        *x = V::load(values);
    } else {
        rotate_across<V, count / 2>(values, x);
        rotate_across<V, count / 2>(values + count / 2 * rotation_stride, x + count / 2);
        butterflies<V, count / 2>(x);
    }
}

template <class V>
void quantise_long(const FloatRows& one, Operand operand, QuantisedRows row) {
    const float* values = one.values;
    const std::size_t count = one.columns;
    alignas(64) float rotated[long_group];
    for (std::size_t first = 0; first < count; first += long_group) {
        const std::size_t size = smaller(long_group, count - first);
        for (std::size_t at = 0; at < size; at += 64)  // Stores that miss would hold up the rest.
            __builtin_prefetch(row.values + first + at, 1);
        typename V::Floats magnitudes[] = {V::splat(1e-30F), V::splat(1e-30F)};
        for (std::size_t span = 0; span < size; span += rotated_span) {
            for (std::size_t at = span; at < span + rotation_stride; at += V::lanes) {
                typename V::Floats x[16];
                rotate_across<V, 16>(values + first + at, x);
                EARFUL_UNROLL
                for (std::size_t i = 0; i < 16; ++i) {
                    V::store(rotated + at + i * rotation_stride, x[i]);
                    magnitudes[i % 2] = V::max(magnitudes[i % 2], V::abs(x[i]));
                }
            }
        }
        const float largest = V::largest(V::max(magnitudes[0], magnitudes[1]));
        *row.scales++ = largest / 127 / 4;
        *row.offsets++ = round_group<V>(rotated, size, largest, operand, row.values + first);
    }
}

}  // namespace earful::simd
