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
    static Floats load_rotated(const float* from) {
        const auto twice = [](const float* four) {
            return _mm256_broadcast_ps(reinterpret_cast<const __m128*>(four));
        };
        Floats x = fma(twice(from + 4), _mm256_setr_ps(1, 1, 1, 1, -1, -1, -1, -1), twice(from));
        x = fma(x, _mm256_setr_ps(1, -1, 1, -1, 1, -1, 1, -1), swap_pairs(x));
        return fma(x, _mm256_setr_ps(1, 1, -1, -1, 1, 1, -1, -1), _mm256_permute_ps(x, 0x4E));
    }
    /// The sum of `a` in the first four lanes, and that of `b` in the others.
    static Floats sum_each(Floats a, Floats b) {
        Floats x = _mm256_permute2f128_ps(a, b, 0x21) + _mm256_blend_ps(a, b, 0xF0);
        x += swap_pairs(x);
        return x + _mm256_permute_ps(x, 0x4E);
    }
    /// Each lane gets its four values as bytes.
    static Ints round_fours(Floats a, Floats b, Floats c, Floats d) {
        const __m256i mixed =
            _mm256_packs_epi16(_mm256_packs_epi32(_mm256_cvtps_epi32(a), _mm256_cvtps_epi32(b)),
                               _mm256_packs_epi32(_mm256_cvtps_epi32(c), _mm256_cvtps_epi32(d)));
        const __m128i order = _mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
        return reinterpret_cast<Ints>(_mm256_shuffle_epi8(mixed, _mm256_set_m128i(order, order)));
    }
    /// Writes low and high fours in turn, the weights' high ones plus 128. Returns the terms that
    /// their offset must cancel.
    static Ints store_eights(Ints low_fours, Ints high_fours, Operand operand, std::int8_t* bytes) {
        const bool is_weights = operand == Operand::weights;
        const auto low = reinterpret_cast<__m256i>(low_fours);
        const auto high = reinterpret_cast<__m256i>(high_fours);
        const __m256i raised = (is_weights ? high : low) ^ _mm256_set1_epi8(-128);
        auto* to = reinterpret_cast<__m256i*>(bytes);
        _mm256_storeu_si256(to, _mm256_unpacklo_epi32(low, is_weights ? raised : high));
        _mm256_storeu_si256(to + 1, _mm256_unpackhi_epi32(low, is_weights ? raised : high));
        return reinterpret_cast<Ints>(_mm256_maddubs_epi16(raised, is_weights ? low : high));
    }
    /// Minus each half's sum over the lanes, modulo 2^16, as one lane.
    static std::int32_t negated_sums(Ints halves) {
        const auto all = reinterpret_cast<__m256i>(halves);
        __m128i total =
            _mm_add_epi16(_mm256_castsi256_si128(all), _mm256_extracti128_si256(all, 1));
        total = _mm_add_epi16(total, _mm_shuffle_epi32(total, 0x4E));
        total = _mm_add_epi16(total, _mm_shuffle_epi32(total, 0xB1));
        return _mm_cvtsi128_si32(_mm_sub_epi16(_mm_setzero_si128(), total));
    }
};

}  // namespace

constinit const Kernels avx2_kernels = simd::kernel_table<Avx2>("avx2");

}  // namespace earful
