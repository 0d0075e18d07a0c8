// Compiled for Armv8.2 with dot products. avx2_vectors.h and avx2.cpp describe the members.
#include <arm_neon.h>

#include "models/kernels/simd/table.h"

namespace earful {
namespace {

struct Neon {
    using Floats = float32x4_t;
    using Ints = int32x4_t;
    using Bits = uint32x4_t;

    static constexpr std::size_t lanes = 4;
    // Register tiles, sized for 32 registers.
    static constexpr std::size_t tile_vectors = 4;
    static constexpr std::size_t float_tile_rows = 5;
    static constexpr std::size_t int8_tile_rows = 5;
    static constexpr Sums sums = Sums::plain;

    static Floats splat(float x) { return vdupq_n_f32(x); }
    static Floats load(const float* from) { return vld1q_f32(from); }
    static void store(float* to, Floats x) { vst1q_f32(to, x); }
    static Floats fma(Floats a, Floats b, Floats c) { return vfmaq_f32(c, a, b); }
    static Floats max(Floats a, Floats b) { return vmaxq_f32(a, b); }
    static Floats abs(Floats x) { return vabsq_f32(x); }
    static Floats round(Floats x) { return vrndnq_f32(x); }
    static Floats times_power_of_two(Floats x, Floats power) {
        return x * vreinterpretq_f32_s32(vshlq_n_s32(vcvtq_s32_f32(power + splat(127.0F)), 23));
    }

    static Floats rough_quotient(Floats a, Floats b) { return a / b; }

    static float sum(Floats x) { return vaddvq_f32(x); }
    static float largest(Floats x) { return vmaxvq_f32(x); }

    static Floats load_half(const Half* from) {
        return vcvt_f32_f16(vreinterpret_f16_u16(vld1_u16(from)));
    }
    static void store_half(Half* to, Floats x) {
        vst1_u16(to, vreinterpret_u16_f16(vcvt_f16_f32(x)));
    }

    static Ints splat_int(std::int32_t x) { return vdupq_n_s32(x); }
    static Floats to_floats(Ints x) { return vcvtq_f32_s32(x); }
    static Ints load_ints(const void* from) {
        return vreinterpretq_s32_s8(vld1q_s8(static_cast<const std::int8_t*>(from)));
    }
    static void store_int8(std::int8_t* to, Floats x) {
        const int16x4_t words = vqmovn_s32(vcvtnq_s32_f32(x));
        const int8x8_t bytes = vqmovn_s16(vcombine_s16(words, words));
        std::memcpy(to, &bytes, lanes);
    }
    static Ints round_four_vectors(const float* values, Floats factor) {
        const auto words = [&](std::size_t i) {
            return vqmovn_s32(vcvtnq_s32_f32(load(values + i * lanes) * factor));
        };
        return vreinterpretq_s32_s8(vcombine_s8(vqmovn_s16(vcombine_s16(words(0), words(1))),
                                                vqmovn_s16(vcombine_s16(words(2), words(3)))));
    }

    /// Here both sides are signed.
    static Ints add_dot4(Ints dots, Ints a, Ints b) {
        return vdotq_s32(dots, vreinterpretq_s8_s32(a), vreinterpretq_s8_s32(b));
    }
};

}  // namespace

constinit const Kernels neon_kernels = simd::kernel_table<Neon>("neon");

}  // namespace earful
