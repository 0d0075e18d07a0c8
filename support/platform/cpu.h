#pragma once

#if defined(__x86_64__)
#include <cpuid.h>
#elif defined(__aarch64__)
#include <sys/auxv.h>
#endif

// The instructions that compilers cannot ask the CPU about by name.
namespace earful {

#if defined(__x86_64__)
inline bool cpu_has_avx_vnni() {
    unsigned features = 0;
    unsigned other = 0;
    return __get_cpuid_count(7, 1, &features, &other, &other, &other) != 0 &&
           (features & bit_AVXVNNI) != 0;
}
#elif defined(__aarch64__)
inline bool cpu_has_dot_product() {
    return (::getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0;
}
#endif

}  // namespace earful
