#pragma once

#include <immintrin.h>

#include "models/kernels/kernels.h"

// Vectors of eight floats, for the kernels that are written over a traits class.
namespace earful {

/// The traits that AVX2 and AVX-VNNI share. A `Tag` from an unnamed namespace keeps each file's
/// copy private to it.
template <class Tag>
struct Avx2Vectors {
    using Floats = __m256;
    using Ints = std::int32_t __attribute__((vector_size(32)));
    using Bits = std::uint32_t __attribute__((vector_size(32)));

    static constexpr std::size_t lanes = 8;
    // Register tiles, sized for 16 registers.
    static constexpr std::size_t tile_vectors = 2;
    static constexpr std::size_t float_tile_rows = 6;

    static Floats splat(float x) { return _mm256_set1_ps(x); }
    static Floats load(const float* from) { return _mm256_loadu_ps(from); }
    static void store(float* to, Floats x) { _mm256_storeu_ps(to, x); }
    static Floats fma(Floats a, Floats b, Floats c) { return _mm256_fmadd_ps(a, b, c); }
    /// Gives `b` if either is NaN.
    static Floats max(Floats a, Floats b) { return _mm256_max_ps(a, b); }
    static Floats abs(Floats x) { return _mm256_andnot_ps(splat(-0.0F), x); }
    static Floats swap_pairs(Floats x) { return _mm256_permute_ps(x, 0xB1); }
    static Floats round(Floats x) {
        return _mm256_round_ps(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
    }
    static Floats times_power_of_two(Floats x, Floats power) {
        return x * _mm256_castsi256_ps(_mm256_slli_epi32(_mm256_cvtps_epi32(power + 127.0F), 23));
    }

    /// a / b, to 14 bits or more.
    static Floats rough_quotient(Floats a, Floats b) { return a / b; }

    static float sum(Floats x) {
        __m128 half = _mm256_castps256_ps128(x) + _mm256_extractf128_ps(x, 1);
        half += _mm_movehl_ps(half, half);
        return half[0] + half[1];
    }
    static float largest(Floats x) {
        __m128 half = _mm_max_ps(_mm256_castps256_ps128(x), _mm256_extractf128_ps(x, 1));
        half = _mm_max_ps(half, _mm_movehl_ps(half, half));
        return _mm_max_ss(half, _mm_movehdup_ps(half))[0];
    }

    static Floats load_half(const Half* from) {
        return _mm256_cvtph_ps(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from)));
    }
    static void store_half(Half* to, Floats x) {
        _mm_storeu_si128(reinterpret_cast<__m128i*>(to),
                         _mm256_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT));
    }

    static Ints splat_int(std::int32_t x) { return reinterpret_cast<Ints>(_mm256_set1_epi32(x)); }
    static Floats to_floats(Ints x) { return _mm256_cvtepi32_ps(reinterpret_cast<__m256i>(x)); }
    static Ints load_ints(const void* from) {
        return reinterpret_cast<Ints>(_mm256_loadu_si256(static_cast<const __m256i*>(from)));
    }
    /// Rounds to the nearest.
    static void store_int8(std::int8_t* to, Floats x) {
        const __m256i wide = _mm256_cvtps_epi32(x);
        const __m128i words =
            _mm_packs_epi32(_mm256_castsi256_si128(wide), _mm256_extracti128_si256(wide, 1));
        _mm_storel_epi64(reinterpret_cast<__m128i*>(to), _mm_packs_epi16(words, words));
    }
    /// Four vectors of values times `factor`, as bytes.
    static Ints round_four_vectors(const float* values, Floats factor) {
        const auto whole = [&](std::size_t i) {
            return _mm256_cvtps_epi32(load(values + i * lanes) * factor);
        };
        const __m256i mixed = _mm256_packs_epi16(_mm256_packs_epi32(whole(0), whole(1)),
                                                 _mm256_packs_epi32(whole(2), whole(3)));
        return reinterpret_cast<Ints>(
            _mm256_permutevar8x32_epi32(mixed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)));
    }
};

}  // namespace earful
