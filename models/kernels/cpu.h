#pragma once

#include <vector>

#include "models/kernels/kernels.h"

// The choice of kernels for this CPU.
namespace earful {

/// Every table that this CPU can run, slowest first. The first is `scalar_kernels`.
std::vector<const Kernels*> supported_kernels();

/// The fastest table, or the one named by EARFUL_KERNELS. Throws UsageError if that cannot run.
const Kernels& preferred_kernels();

}  // namespace earful
