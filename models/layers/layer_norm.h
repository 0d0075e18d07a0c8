#pragma once

#include <string>
#include <vector>

#include "models/checkpoint/checkpoint.h"
#include "models/kernels/compute.h"
#include "models/kernels/matrix.h"

namespace earful {

/// Normalises each row. Immutable; runs on the calling thread.
class LayerNorm {
public:
    LayerNorm(const Checkpoint& checkpoint, const std::string& name, std::size_t width,
              const Compute& compute, float epsilon = 1e-5F)
        : kernels_(&compute.kernels()),
          gain_(checkpoint.read(name + ".weight", {width})),
          bias_(checkpoint.read(name + ".bias", {width})),
          epsilon_(epsilon) {}

    /// `output` may be `input`.
    void apply(ConstMatrixView input, MatrixView output) const {
        assert(input.columns() == gain_.size() && output.columns() == gain_.size());
        for (std::size_t r = 0; r < input.rows(); ++r) {
            kernels_->layer_norm(input.row(r).data(), gain_.data(), bias_.data(), epsilon_,
                                 output.row(r).data(), gain_.size());
        }
    }

    /// For the linear layer after it.
    auto as_prologue() const {
        return [this](ConstMatrixView input, MatrixView output) { apply(input, output); };
    }

private:
    const Kernels* kernels_;
    std::vector<float> gain_;
    std::vector<float> bias_;
    float epsilon_;
};

}  // namespace earful
