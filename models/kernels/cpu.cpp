#include "models/kernels/cpu.h"

#include "support/error.h"
#include "support/text.h"

namespace earful {

std::vector<const Kernels*> supported_kernels() {
    std::vector<const Kernels*> tables{&scalar_kernels};
#if defined(__x86_64__)
    // Every CPU with AVX2 and FMA has F16C too.
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return tables;
    tables.push_back(&avx2_kernels);
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vnni")) {
        tables.push_back(&avx512_kernels);
    }
#endif
    return tables;
}

const Kernels& preferred_kernels() {
    const auto tables = supported_kernels();
    const auto wanted = environment("EARFUL_KERNELS");
    if (!wanted) return *tables.back();

    std::vector<std::string> names;
    for (const Kernels* table : tables) {
        if (*wanted == table->name) return *table;
        names.emplace_back(table->name);
    }
    fail<UsageError>("this CPU cannot run EARFUL_KERNELS={}; unset it, or choose from {}", *wanted,
                     join(names, ", "));
}

}  // namespace earful
