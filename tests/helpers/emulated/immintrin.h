#pragma once

// Stands in for the compiler's header, so that the VNNI kernels can be tested on any CPU.
#define SIMDE_ENABLE_NATIVE_ALIASES
#define SIMDE_NO_NATIVE
#include <simde/x86/avx512.h>
#include <simde/x86/f16c.h>

#include <cmath>
#include <cstdint>

#ifndef _MM_FROUND_NO_EXC
#define _MM_FROUND_NO_EXC 8
#endif

// SIMDe 0.7 lacks these.
#define _mm512_cvtepi32_ps(x) \
    __builtin_convertvector(reinterpret_cast<emulated::Ints>(x), simde__m512)
#define _mm512_cvtps_epi32 emulated::to_nearest
#define _mm512_rcp14_ps(x) (1.0F / (x))
#define _mm512_reduce_add_ps emulated::sum
#define _mm512_reduce_max_ps emulated::largest
#define _mm512_cvtph_ps emulated::from_halves
#define _mm512_maskz_cvtps_ph(all, x, mode) emulated::to_halves(x)

#include "models/kernels/kernels.h"

namespace emulated {

using Ints = std::int32_t __attribute__((vector_size(64)));

inline simde__m512i to_nearest(simde__m512 x) {
    for (int i = 0; i < 16; ++i) x[i] = std::nearbyint(x[i]);
    return reinterpret_cast<simde__m512i>(__builtin_convertvector(x, Ints));
}

inline float sum(simde__m512 x) {
    for (int i = 1; i < 16; ++i) x[0] += x[i];
    return x[0];
}

inline float largest(simde__m512 x) {
    for (int i = 1; i < 16; ++i) x[0] = std::fmax(x[0], x[i]);
    return x[0];
}

inline simde__m512 from_halves(simde__m256i halves) {
    simde__m512 x;
    earful::scalar_kernels.from_half(reinterpret_cast<const earful::Half*>(&halves),
                                     reinterpret_cast<float*>(&x), 16);
    return x;
}

inline simde__m256i to_halves(simde__m512 x) {
    simde__m256i halves;
    earful::scalar_kernels.to_half(reinterpret_cast<const float*>(&x),
                                   reinterpret_cast<earful::Half*>(&halves), 16);
    return halves;
}

}  // namespace emulated
