// Compiled with -mavx2 -mfma -mf16c.
#include "models/kernels/simd/avx2_vectors.h"
#include "models/kernels/simd/table.h"

namespace earful {
namespace {

struct Tag {};

struct Avx2 : Avx2Vectors<Tag> {
    static constexpr std::size_t int8_tile_rows = 6;
    static constexpr Sums sums = Sums::narrow;

    /// Adds each lane's four products to it, two to each of its 16-bit halves.
    static Ints add_dot4(Ints halves, Ints unsigned_bytes, Ints signed_bytes) {
        const __m256i pairs = _mm256_maddubs_epi16(reinterpret_cast<__m256i>(unsigned_bytes),
                                                   reinterpret_cast<__m256i>(signed_bytes));
        // With the intrinsic, GCC reorders a run's additions and runs out of registers.
        asm volatile("vpaddw %1, %0, %0" : "+x"(halves) : "x"(pairs));
        return halves;
    }
    static Ints widen_halves(Ints halves) {
        return reinterpret_cast<Ints>(
            _mm256_madd_epi16(reinterpret_cast<__m256i>(halves), _mm256_set1_epi16(1)));
    }
    /// Gives each value the sum of those that fall in the same half.
    static Floats sum_half_runs(Floats x) {
        x += swap_pairs(x);
        return x + _mm256_permute2f128_ps(x, x, 1);
    }
    /// A run of values times `factor`, as bytes.
    static Ints round_run(const float* values, float factor) {
        const auto whole = [&](std::size_t i) {
            return _mm256_cvtps_epi32(load(values + i * lanes) * splat(factor));
        };
        const __m256i mixed = _mm256_packs_epi16(_mm256_packs_epi32(whole(0), whole(1)),
                                                 _mm256_packs_epi32(whole(2), whole(3)));
        return reinterpret_cast<Ints>(
            _mm256_permutevar8x32_epi32(mixed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)));
    }
    /// -128 times each half's sum of a run of bytes, modulo 2^16, as one lane.
    static std::int32_t half_run_offsets(Ints bytes) {
        using Words = std::uint16_t __attribute__((vector_size(16)));
        const __m256i pairs =
            _mm256_maddubs_epi16(_mm256_set1_epi8(1), reinterpret_cast<__m256i>(bytes));
        Words totals = reinterpret_cast<Words>(_mm256_castsi256_si128(pairs)) +
                       reinterpret_cast<Words>(_mm256_extracti128_si256(pairs, 1));
        totals +=
            reinterpret_cast<Words>(_mm_shuffle_epi32(reinterpret_cast<__m128i>(totals), 0x4E));
        totals +=
            reinterpret_cast<Words>(_mm_shuffle_epi32(reinterpret_cast<__m128i>(totals), 0xB1));
        return _mm_cvtsi128_si32(reinterpret_cast<__m128i>(-(totals << 7U)));
    }
};

}  // namespace

constinit const Kernels avx2_kernels = simd::kernel_table<Avx2>("avx2");

}  // namespace earful
