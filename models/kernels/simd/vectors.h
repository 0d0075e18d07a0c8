#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <numbers>

// The kernels in this folder are written once, over a traits class `V` that wraps one instruction
// set (see avx2_vectors.h). Each `V` is private to its file, so no instantiation is shared between
// files.

#define EARFUL_INLINE [[gnu::always_inline]] inline
#define EARFUL_UNROLL _Pragma("GCC unroll 16")

namespace earful::simd {

inline constexpr float infinity = __builtin_inff();
inline constexpr float log2_e = std::numbers::log2e_v<float>;

EARFUL_INLINE std::size_t smaller(std::size_t a, std::size_t b) {
    return a < b ? a : b;
}

template <std::size_t n>
struct Count {
    static constexpr std::size_t value = n;
};

/// Calls `body(Count<count>)`, for a count from 1 to `most`: register tiles need constant sizes.
template <std::size_t most, class Body>
EARFUL_INLINE void with_count(std::size_t count, Body body) {
    if constexpr (most > 1) {
        if (count < most) return with_count<most - 1>(count, body);
    }
    body(Count<most>{});
}

/// Loads `count` values, at most a vector's worth; the other lanes get `filler`.
template <class V>
EARFUL_INLINE typename V::Floats load_some(const float* values, std::size_t count,
                                           float filler = 0) {
    if (count >= V::lanes) [[likely]] {
        return V::load(values);
    }
    auto vector = V::splat(filler);
    std::memcpy(&vector, values, count * sizeof(float));
    return vector;
}

template <class V>
EARFUL_INLINE void store_some(float* values, std::size_t count, typename V::Floats vector) {
    if (count >= V::lanes) [[likely]] {
        return V::store(values, vector);
    }
    const auto spilled = vector;
    std::memcpy(values, &spilled, count * sizeof(float));
}

/// Four bytes in every lane.
template <class V>
EARFUL_INLINE typename V::Ints splat_four(const std::int8_t* bytes) {
    std::int32_t four = 0;
    std::memcpy(&four, bytes, sizeof four);
    return V::splat_int(four);
}

/// Decoding streams keys and values from memory, once each; this many bytes are fetched ahead.
inline constexpr std::size_t prefetch_distance = 2048;

EARFUL_INLINE void prefetch_after(const void* address) {
    __builtin_prefetch(static_cast<const char*>(address) + prefetch_distance);
}

/// 2^x for x <= 100, to a relative error of 2e-7. Stops at 2^-100, clear of slow denormals.
template <class V>
EARFUL_INLINE typename V::Floats exp2(typename V::Floats x) {
    x = V::max(V::splat(-100.0F), x);
    const auto whole = V::round(x);
    const auto fraction = x - whole;
    auto series = V::splat(1.54035304e-4F);  // Taylor's: (ln 2)^k / k!
    series = V::fma(series, fraction, V::splat(1.33335581e-3F));
    series = V::fma(series, fraction, V::splat(9.61812911e-3F));
    series = V::fma(series, fraction, V::splat(5.55041087e-2F));
    series = V::fma(series, fraction, V::splat(2.40226507e-1F));
    series = V::fma(series, fraction, V::splat(std::numbers::ln2_v<float>));
    return V::times_power_of_two(V::fma(series, fraction, V::splat(1.0F)), whole);
}

/// 2^x for x <= 60, to 0.2%, which is less than a byte's rounding.
template <class V>
EARFUL_INLINE typename V::Floats rough_exp2(typename V::Floats x) {
    using Bits = typename V::Bits;
    const auto rounder = V::splat(0x1.8p23F);  // Adding it leaves a whole number in the low bits.
    x = V::max(V::splat(-60.0F), x);
    const auto shifted = x + rounder;
    const auto fraction = x - (shifted - rounder);
    const auto series = V::fma(V::fma(V::splat(0.23842894F), fraction, V::splat(0.70344801F)),
                               fraction, V::splat(1.00044314F));
    return reinterpret_cast<typename V::Floats>(reinterpret_cast<Bits>(series) +
                                                (reinterpret_cast<Bits>(shifted) << 23U));
}

/// Puts the sums of two halves in place of the first, and their differences in place of the second.
template <class V, std::size_t half>
EARFUL_INLINE void butterflies(typename V::Floats* x) {
    EARFUL_UNROLL
    for (std::size_t i = 0; i < half; ++i) {
        const auto sum = x[i] + x[half + i];
        x[half + i] = x[i] - x[half + i];
        x[i] = sum;
    }
}

/// The matrix A in `multiply_add`.
struct Scalars {
    const float* data;
    std::size_t row_stride;
    std::size_t depth_stride;
};

/// The matrix B in `multiply_add`.
struct Vectors {
    const float* data;
    std::size_t depth_stride;
    std::size_t vector_stride;
};

/// sums += A * B for one register tile: the inner loop of float products and of attention.
template <class V, std::size_t rows>
EARFUL_INLINE void multiply_add(typename V::Floats (&sums)[rows][V::tile_vectors], Scalars a,
                                Vectors b, std::size_t depth) {
    for (std::size_t k = 0; k < depth; ++k) {
        typename V::Floats columns[V::tile_vectors];
        EARFUL_UNROLL
        for (std::size_t v = 0; v < V::tile_vectors; ++v) {
            columns[v] = V::load(b.data + k * b.depth_stride + v * b.vector_stride);
        }
        EARFUL_UNROLL
        for (std::size_t r = 0; r < rows; ++r) {
            const auto scalar = V::splat(a.data[r * a.row_stride + k * a.depth_stride]);
            EARFUL_UNROLL
            for (std::size_t v = 0; v < V::tile_vectors; ++v) {
                sums[r][v] = V::fma(scalar, columns[v], sums[r][v]);
            }
        }
    }
}

/// Calls `body(row, vector)` across a register tile, unrolled.
template <std::size_t rows, std::size_t vectors, class Body>
EARFUL_INLINE void across(Body body) {
    EARFUL_UNROLL
    for (std::size_t r = 0; r < rows; ++r) {
        EARFUL_UNROLL
        for (std::size_t v = 0; v < vectors; ++v) body(r, v);
    }
}

template <class V, std::size_t rows, class Body>
EARFUL_INLINE void across_tile(Body body) {
    across<rows, V::tile_vectors>(body);
}

}  // namespace earful::simd
