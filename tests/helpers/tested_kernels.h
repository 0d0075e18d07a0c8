#pragma once

#include "models/kernels/cpu.h"

namespace earful {

#ifdef __x86_64__
// The VNNI tables, compiled once more against SIMDe.
extern const Kernels emulated_avx_vnni_kernels;
extern const Kernels emulated_avx512_kernels;
#endif

inline std::vector<const Kernels*> tested_kernels() {
    auto tables = supported_kernels();
#ifdef __x86_64__
    tables.insert(tables.end(), {&emulated_avx_vnni_kernels, &emulated_avx512_kernels});
#endif
    return tables;
}

}  // namespace earful
