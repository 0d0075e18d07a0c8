#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "models/kernels/compute.h"

namespace earful::cli {

/// Profiles the process, from its start until `lines` is called.
class ProfileReport {
public:
    ProfileReport();

    /// Each stage's time beside its bound, which is measured now.
    std::vector<std::string> lines(Compute& compute) const;

private:
    std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
    double before_;  ///< Seconds.
};

}  // namespace earful::cli
