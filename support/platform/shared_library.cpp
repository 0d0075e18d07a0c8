#include "support/platform/shared_library.h"

#include <dlfcn.h>
#include <sched.h>

#include "support/error.h"

namespace earful {

// A variable such as OPENBLAS_NUM_THREADS would do as well, but the environment is not safe to
// change while other threads run.
SharedLibrary::SharedLibrary(const char* name) {
    cpu_set_t allowed;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(static_cast<std::size_t>(::sched_getcpu()), &one);
    const bool is_pinned = ::sched_getaffinity(0, sizeof allowed, &allowed) == 0 &&
                           ::sched_setaffinity(0, sizeof one, &one) == 0;
    handle_ = ::dlopen(name, RTLD_NOW | RTLD_LOCAL);
    if (is_pinned) ::sched_setaffinity(0, sizeof allowed, &allowed);
    if (handle_ == nullptr) throw Error(::dlerror());
}

void* SharedLibrary::address_of(const char* name) const {
    return ::dlsym(handle_, name);
}

}  // namespace earful
