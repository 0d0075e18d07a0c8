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

    // For coarse_products.h.

    static Ints add_halves(Ints a, Ints b) {
        return reinterpret_cast<Ints>(
            _mm256_add_epi16(reinterpret_cast<__m256i>(a), reinterpret_cast<__m256i>(b)));
    }
    /// `columns` has the low fours of two vectors of columns, and then their high fours.
    static void add_dot8(Ints& left, Ints& right, Ints low, Ints high, const Ints (&columns)[4]) {
        Ints first;
        Ints second;
        // It needs all 16 registers, and this order is the fastest.
        asm volatile(
            "vpaddb %2, %8, %4; vpaddb %2, %9, %2; vpaddb %3, %6, %5; vpaddb %3, %7, %3;"
            "vpmaddubsw %5, %4, %4; vpmaddubsw %3, %2, %2; vpaddw %4, %0, %0; vpaddw %2, %1, %1"
            : "+x"(left), "+x"(right), "+x"(low), "+x"(high), "=&x"(first), "=&x"(second)
            : "x"(columns[0]), "x"(columns[1]), "x"(columns[2]), "x"(columns[3]));
    }
    /// The Hadamard transform of eight values.
    static Floats rotate_lanes(Floats x) {
        x = fma(x, _mm256_setr_ps(1, -1, 1, -1, 1, -1, 1, -1), swap_pairs(x));
        x = fma(x, _mm256_setr_ps(1, 1, -1, -1, 1, 1, -1, -1), _mm256_permute_ps(x, 0x4E));
        return fma(x, _mm256_setr_ps(1, 1, 1, 1, -1, -1, -1, -1), _mm256_permute2f128_ps(x, x, 1));
    }
    /// Writes a group times `factor` as bytes, the weights' high fours plus 128. Returns its
    /// offset.
    static std::int32_t round_coarse(const float* values, float factor, Operand operand,
                                     std::int8_t* bytes) {
        const bool is_weights = operand == Operand::weights;
        const __m256i raised = _mm256_slli_epi64(_mm256_set1_epi8(is_weights ? -128 : 0), 32);
        __m256i terms = _mm256_setzero_si256();
        for (std::size_t i = 0; i < quantisation_group; i += narrow_run) {
            const auto whole = reinterpret_cast<__m256i>(round_run(values + i, factor));
            terms =
                _mm256_sub_epi16(terms, _mm256_maddubs_epi16(whole ^ _mm256_set1_epi8(-128),
                                                             _mm256_shuffle_epi32(whole, 0xB1)));
            _mm256_storeu_si256(reinterpret_cast<__m256i*>(bytes + i), whole ^ raised);
        }
        __m128i total =
            _mm_add_epi16(_mm256_castsi256_si128(terms), _mm256_extracti128_si256(terms, 1));
        total = _mm_add_epi16(total, _mm_shuffle_epi32(total, 0x4E));
        return is_weights ? _mm_extract_epi32(total, 1) : _mm_cvtsi128_si32(total);
    }
};

}  // namespace

constinit const Kernels avx2_kernels = simd::kernel_table<Avx2>("avx2");

}  // namespace earful
