#include "models/kernels/cpu.h"

#include "support/platform/cpu.h"

namespace earful {

std::vector<const Kernels*> supported_kernels() {
    std::vector<const Kernels*> tables{&scalar_kernels};
#if defined(__x86_64__)
    // Every CPU with AVX2 and FMA has F16C too.
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return tables;
    tables.push_back(&avx2_kernels);
    if (cpu_has_avx_vnni()) tables.push_back(&avx_vnni_kernels);
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vnni")) {
        tables.push_back(&avx512_kernels);
    }
#elif defined(__aarch64__)
    if (cpu_has_dot_product()) tables.push_back(&neon_kernels);
#endif
    return tables;
}

}  // namespace earful
