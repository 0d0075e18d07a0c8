#pragma once

#include <algorithm>
#include <cstddef>

#include "models/kernels/kernels.h"
#include "support/modes.h"
#include "support/thread_pool.h"

namespace earful {

/// Where and how models run. It must outlive every model made with it.
class Compute {
public:
    /// With this CPU's best kernels. Without vector kernels, the precision is f32 whatever is
    /// asked. `threads` is 0 for all the cores that the process may use.
    explicit Compute(Precision precision, std::size_t threads = 0);
    Compute(Precision precision, std::size_t threads, const Kernels& kernels);

    Precision precision() const { return precision_; }
    const Kernels& kernels() const { return kernels_; }
    ThreadPool& pool() { return pool_; }

    /// Calls `task(first, count)` in parallel on blocks of rows small enough that a chain of layers
    /// stays in one core's cache.
    template <class Task>
    void for_row_blocks(std::size_t rows, const Task& task) {
        const std::size_t block = block_rows(rows);
        pool_.for_each((rows + block - 1) / block, [&](std::size_t index) {
            task(index * block, std::min(block, rows - index * block));
        });
    }

private:
    std::size_t block_rows(std::size_t rows) const;

    Precision precision_;
    const Kernels& kernels_;
    ThreadPool pool_;
};

}  // namespace earful
