#include "models/kernels/compute.h"

#include "models/kernels/blas.h"
#include "models/kernels/cpu.h"
#include "models/kernels/matrix.h"
#include "support/platform/machine.h"

namespace earful {

Compute::Compute(Precision precision, std::size_t threads)
    : Compute(&preferred_kernels() == &scalar_kernels ? Precision::f32 : precision, threads,
              preferred_kernels()) {}

Compute::Compute(Precision precision, std::size_t threads, const Kernels& kernels)
    : precision_(precision), kernels_(kernels), pool_(threads == 0 ? usable_cores() : threads) {
    // One more, for a gate that runs beside the pool.
    if (precision == Precision::f32) blas::prepare(pool_.size() + 1);
}

std::size_t Compute::block_rows(std::size_t rows) const {
    // OpenBLAS repacks the weights for every call, so it wants fewer and larger blocks.
    const std::size_t largest = precision_ == Precision::f32 ? 384 : 96;
    const std::size_t blocks = round_up(divide_up(rows, largest), pool_.available());
    const std::size_t whole_tiles = kernels_.sums == Sums::narrow ? 4 : 6;
    return blocks == 0 ? largest : round_up(divide_up(rows, blocks), whole_tiles);
}

}  // namespace earful
