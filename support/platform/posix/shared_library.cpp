#include "support/platform/shared_library.h"

#include <dlfcn.h>
#include <sched.h>

#include "support/error.h"

namespace earful {

std::filesystem::path folder_of_own_code() {
    Dl_info found{};
    ::dladdr(reinterpret_cast<void*>(&folder_of_own_code), &found);
    return std::filesystem::path(found.dli_fname).parent_path();
}

// A variable such as OPENBLAS_NUM_THREADS would do as well, but the environment is not safe to
// change while other threads run.
SharedLibrary::SharedLibrary(const std::filesystem::path& name) {
    cpu_set_t allowed;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(static_cast<std::size_t>(::sched_getcpu()), &one);
    const bool is_pinned = ::sched_getaffinity(0, sizeof allowed, &allowed) == 0 &&
                           ::sched_setaffinity(0, sizeof one, &one) == 0;
    handle_ = ::dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (is_pinned) ::sched_setaffinity(0, sizeof allowed, &allowed);
    if (handle_ == nullptr) throw Error(::dlerror());
}

void* SharedLibrary::address_of(const char* name) const {
    return ::dlsym(handle_, name);
}

}  // namespace earful
