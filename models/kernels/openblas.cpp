#include "models/kernels/openblas.h"

#include <algorithm>
#include <new>
#include <string_view>
#include <vector>

#include "support/bundle.h"
#include "support/error.h"
#include "support/platform/memory.h"
#include "support/platform/system.h"

namespace earful::blas {
namespace {

// The bundled one is SciPy's build, whose functions have a prefix.
constexpr const char* bundled_name = on_windows ? "scipy_openblas.dll" : "libscipy_openblas.so";
constexpr const char* library_name = has_bundle ? bundled_name : "libopenblas.so.0";
constexpr std::string_view name_prefix = has_bundle ? "scipy_" : "";
/// Its BUFFER_SIZE on x86-64, which is the largest, and some pages to align it.
constexpr std::size_t workspace_bytes = std::size_t{129} << 20U;
constexpr std::size_t code_bytes = std::size_t{64} << 20U;
/// Every build has room to track this many.
constexpr std::size_t most_workspaces = 48;

SharedLibrary load_openblas() try {
    require_address_space(code_bytes + workspace_bytes);
    return SharedLibrary(has_bundle ? in_bundle(library_name) : library_name);
} catch (const Error& error) {
    fail("f32 needs OpenBLAS: {}; install it", error.what());
}

template <class Function>
Function* function_in(const SharedLibrary& library, const char* name) {
    auto* found = library.find<Function>(fmt::format("{}{}", name_prefix, name).c_str());
    if (found == nullptr) fail("{} has no {}; install a whole OpenBLAS", library_name, name);
    return found;
}

}  // namespace

OpenBlas& OpenBlas::instance() {
    static OpenBlas only;
    return only;
}

OpenBlas::OpenBlas() : library_(load_openblas()) {
    sgemm = function_in<decltype(cblas_sgemm)>(library_, "cblas_sgemm");
    sgemv = function_in<decltype(cblas_sgemv)>(library_, "cblas_sgemv");
    const int build = function_in<int()>(library_, "openblas_get_parallel")();
    const std::string_view options = function_in<char*()>(library_, "openblas_get_config")();
    if (build == OPENBLAS_THREAD) function_in<void(int)>(library_, "openblas_set_num_threads")(1);
    // That build asks OpenMP at each call, and OpenMP keeps the number for each thread apart.
    if (build == OPENBLAS_OPENMP)
        set_openmp_threads_ = function_in<void(int)>(library_, "omp_set_num_threads");
    // Two threads could otherwise be given the same workspace.
    needs_lock_ =
        build == OPENBLAS_SEQUENTIAL && options.find("USE_LOCKING") == std::string_view::npos;
}

void OpenBlas::reserve(std::size_t products) {
    const std::scoped_lock lock(mutex_);
    products = std::min(products, needs_lock_ ? 1 : most_workspaces);
    if (products <= reserved_) return;
    // Not every distribution exports these two. It keeps what they map, for later products.
    auto* take = library_.find<void*(int)>("blas_memory_alloc");
    auto* give_back = library_.find<void(void*)>("blas_memory_free");
    std::vector<void*> taken(take != nullptr && give_back != nullptr ? products : 0);
    require_address_space((products - reserved_) * workspace_bytes);
    for (void*& workspace : taken) workspace = take(0);
    for (void* workspace : taken) give_back(workspace);
    reserved_ = products;
}

std::unique_lock<std::mutex> OpenBlas::take_turn() {
    if (set_openmp_threads_ != nullptr) set_openmp_threads_(1);
    return needs_lock_ ? std::unique_lock(mutex_) : std::unique_lock<std::mutex>();
}

}  // namespace earful::blas
