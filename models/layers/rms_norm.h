#pragma once

#include <string>
#include <vector>

#include "models/checkpoint/checkpoint.h"
#include "models/kernels/compute.h"
#include "models/kernels/matrix.h"

namespace earful {

/// Scales each row to a root mean square of 1. Immutable; runs on the calling thread.
class RmsNorm {
public:
    RmsNorm(const Checkpoint& checkpoint, const std::string& name, std::size_t width,
            const Compute& compute, float epsilon)
        : kernels_(&compute.kernels()),
          gain_(checkpoint.read(name + ".weight", {width})),
          epsilon_(epsilon) {}

    /// `output` may be `input`.
    void apply(ConstMatrixView input, MatrixView output) const {
        assert(input.columns() == gain_.size() && output.columns() == gain_.size());
        for (std::size_t r = 0; r < input.rows(); ++r) {
            kernels_->rms_norm(input.row(r).data(), gain_.data(), epsilon_, output.row(r).data(),
                               gain_.size());
        }
    }

private:
    const Kernels* kernels_;
    std::vector<float> gain_;
    float epsilon_;
};

}  // namespace earful
