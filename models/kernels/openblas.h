#pragma once

#include <cblas.h>

#include <cstddef>
#include <mutex>

#include "support/platform/shared_library.h"

namespace earful::blas {

/// OpenBLAS, in whichever of its pthread, OpenMP and serial builds the system has.
///
/// It is loaded on first need, and not linked. As it loads, it starts a thread for each core; each
/// maps 128 MB, and tries for ever if that fails. The int8 path needs none of it.
class OpenBlas {
public:
    /// Throws Error if it is not installed, and std::bad_alloc.
    static OpenBlas& instance();

    /// Maps the workspace of so many products at once, which OpenBLAS would hang for the lack of.
    /// Throws std::bad_alloc.
    void reserve(std::size_t products);
    /// Keeps OpenBLAS to the calling thread. Hold the result for as long as a product runs.
    std::unique_lock<std::mutex> take_turn();

    decltype(&cblas_sgemm) sgemm = nullptr;
    decltype(&cblas_sgemv) sgemv = nullptr;

private:
    OpenBlas();

    SharedLibrary library_;
    void (*set_openmp_threads_)(int) = nullptr;  ///< Only in the OpenMP build.
    bool needs_lock_ = false;
    std::mutex mutex_;
    std::size_t reserved_ = 0;
};

}  // namespace earful::blas
