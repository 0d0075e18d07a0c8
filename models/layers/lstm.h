#pragma once

#include <span>
#include <string>
#include <vector>

#include "models/layers/linear.h"

namespace earful {

/// Takes an LSTM one step on. `sums` has its four gates side by side in PyTorch's order, and is
/// overwritten.
void advance_lstm(const Kernels& kernels, std::span<float> sums, std::span<float> cell,
                  std::span<float> hidden);

/// One layer of PyTorch's LSTM, a step at a time. Immutable; each sequence has a `State`.
class Lstm {
public:
    struct State {
        std::vector<float> hidden;  ///< Also the latest output.
        std::vector<float> cell;
    };

    /// Reads `<name>.weight_ih_<layer>` and its kin, where `layer` is such as "l0".
    Lstm(const Checkpoint& checkpoint, const std::string& name, const std::string& layer,
         std::size_t inputs, std::size_t width, Compute& compute);

    State start() const;
    void step(std::span<const float> input, State& state) const;

private:
    const Kernels* kernels_;
    Linear from_input_;
    Linear from_hidden_;
};

}  // namespace earful
