#pragma once

#include "models/kernels/compute.h"
#include "support/profile.h"

// Measures how fast this machine could be at best, for the profile.
namespace earful {

/// What one core can do in a second, while all of a Compute's threads do the same.
struct Limits {
    double int8_products = 0;
    double float_products = 0;
    double bytes = 0;         ///< Read from memory.
    double cached_bytes = 0;  ///< Read again from a cache.

    /// The least time on a core that `effort` could take.
    double seconds_for(Stage stage, const Effort& effort) const;
};

/// Call it after so many int8 multiply-adds. During a profile, every few billion of them, it times
/// the bare loop for a moment. A neighbour on the same host slows a core for seconds at a time, so
/// only such samples give the rate that the work could have had.
void sample_int8_limit(const Kernels& kernels, std::size_t products);

/// Takes about half a second and 256 MB. Without those, or vector kernels, all are zero.
Limits measure_limits(Compute& compute);

}  // namespace earful
