// Compiled for AVX-512 F, BW, DQ and VNNI. avx2_vectors.h describes the members.
#include <immintrin.h>

#include "models/kernels/simd/table.h"

namespace earful {
namespace {

struct Avx512 {
    using Floats = __m512;
    using Ints = std::int32_t __attribute__((vector_size(64)));
    using Bits = std::uint32_t __attribute__((vector_size(64)));

    static constexpr std::size_t lanes = 16;
    // Register tiles, sized for 32 registers.
    static constexpr std::size_t tile_vectors = 4;
    static constexpr std::size_t float_tile_rows = 6;
    static constexpr std::size_t int8_tile_rows = 6;
    static constexpr Sums sums = Sums::wide;

    static Floats splat(float x) { return _mm512_set1_ps(x); }
    static Floats load(const float* from) { return _mm512_loadu_ps(from); }
    static void store(float* to, Floats x) { _mm512_storeu_ps(to, x); }
    static Floats fma(Floats a, Floats b, Floats c) { return _mm512_fmadd_ps(a, b, c); }
    static Floats max(Floats a, Floats b) { return _mm512_max_ps(a, b); }
    static Floats abs(Floats x) { return _mm512_abs_ps(x); }
    static Floats round(Floats x) {
        return _mm512_roundscale_ps(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
    }
    static Floats times_power_of_two(Floats x, Floats power) { return _mm512_scalef_ps(x, power); }

    static Floats rough_quotient(Floats a, Floats b) { return a * _mm512_rcp14_ps(b); }

    static float sum(Floats x) { return _mm512_reduce_add_ps(x); }
    static float largest(Floats x) { return _mm512_reduce_max_ps(x); }

    static Floats load_half(const Half* from) {
        return _mm512_cvtph_ps(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(from)));
    }
    static void store_half(Half* to, Floats x) {
        _mm256_storeu_si256(reinterpret_cast<__m256i*>(to),
                            _mm512_maskz_cvtps_ph(0xFFFF, x, _MM_FROUND_TO_NEAREST_INT));
    }

    static Ints splat_int(std::int32_t x) { return reinterpret_cast<Ints>(_mm512_set1_epi32(x)); }
    static Floats to_floats(Ints x) { return _mm512_cvtepi32_ps(reinterpret_cast<__m512i>(x)); }
    static Ints load_ints(const void* from) {
        return reinterpret_cast<Ints>(_mm512_loadu_si512(from));
    }
    static void store_int8(std::int8_t* to, Floats x) {
        _mm_storeu_si128(reinterpret_cast<__m128i*>(to),
                         _mm512_cvtsepi32_epi8(_mm512_cvtps_epi32(x)));
    }
    static Ints round_four_vectors(const float* values, Floats factor) {
        const auto whole = [&](std::size_t i) {
            return _mm512_cvtps_epi32(load(values + i * lanes) * factor);
        };
        const __m512i mixed = _mm512_packs_epi16(_mm512_packs_epi32(whole(0), whole(1)),
                                                 _mm512_packs_epi32(whole(2), whole(3)));
        const Ints order{0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15};
        return reinterpret_cast<Ints>(
            _mm512_permutexvar_epi32(reinterpret_cast<__m512i>(order), mixed));
    }

    /// Adds to each lane the dot product of its four bytes.
    static Ints add_dot4(Ints dots, Ints unsigned_bytes, Ints signed_bytes) {
#ifdef __AVX512VNNI__
        // With the intrinsic, GCC copies and spills the accumulators on every turn of the loop.
        asm("vpdpbusd %2, %1, %0" : "+v"(dots) : "v"(unsigned_bytes), "v"(signed_bytes));
        return dots;
#else  // Emulated, in the tests.
        return reinterpret_cast<Ints>(_mm512_dpbusd_epi32(reinterpret_cast<__m512i>(dots),
                                                          reinterpret_cast<__m512i>(unsigned_bytes),
                                                          reinterpret_cast<__m512i>(signed_bytes)));
#endif
    }
};

}  // namespace

constinit const Kernels avx512_kernels = simd::kernel_table<Avx512>("avx512");

}  // namespace earful
