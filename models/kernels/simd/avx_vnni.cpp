// Compiled with AVX2's flags and -mavxvnni.
#include "models/kernels/simd/avx2_vectors.h"
#include "models/kernels/simd/table.h"

namespace earful {
namespace {

struct Tag {};

struct AvxVnni : Avx2Vectors<Tag> {
    static constexpr std::size_t int8_tile_rows = 6;
    static constexpr Sums sums = Sums::wide;

    static Ints add_dot4(Ints dots, Ints unsigned_bytes, Ints signed_bytes) {
#ifdef __AVXVNNI__
        // With the intrinsic, GCC copies and spills the accumulators on every turn of the loop.
        asm("%{vex%} vpdpbusd %2, %1, %0" : "+x"(dots) : "x"(unsigned_bytes), "x"(signed_bytes));
        return dots;
#else  // Emulated, in the tests.
        return reinterpret_cast<Ints>(_mm256_dpbusd_epi32(reinterpret_cast<__m256i>(dots),
                                                          reinterpret_cast<__m256i>(unsigned_bytes),
                                                          reinterpret_cast<__m256i>(signed_bytes)));
#endif
    }
};

}  // namespace

constinit const Kernels avx_vnni_kernels = simd::kernel_table<AvxVnni>("avx-vnni");

}  // namespace earful
