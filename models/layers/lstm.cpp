#include "models/layers/lstm.h"

namespace earful {
namespace {

LinearSource gates_source(const Checkpoint& checkpoint, const std::string& name,
                          const std::string& suffix, std::size_t inputs, std::size_t width) {
    LinearSource source =
        matrix_source(checkpoint, name + ".weight_" + suffix, {4 * width, inputs});
    source.bias = checkpoint.read(name + ".bias_" + suffix, {4 * width});
    return source;
}

}  // namespace

void advance_lstm(const Kernels& kernels, std::span<float> sums, std::span<float> cell,
                  std::span<float> hidden) {
    const std::size_t width = hidden.size();
    const MatrixView gates(sums, width);
    const auto admit = gates.row(0);
    const auto keep = gates.row(1);
    const auto fresh = gates.row(2);
    const auto show = gates.row(3);
    // tanh(x) is 2 sigmoid(2 x) - 1, for which there is a kernel.
    for (float& value : fresh) value *= 2;
    kernels.activate(Activation::sigmoid, sums.data(), sums.size());
    for (std::size_t i = 0; i < width; ++i) {
        cell[i] = keep[i] * cell[i] + admit[i] * (2 * fresh[i] - 1);
        fresh[i] = 2 * cell[i];
    }
    kernels.activate(Activation::sigmoid, fresh.data(), width);
    for (std::size_t i = 0; i < width; ++i) hidden[i] = show[i] * (2 * fresh[i] - 1);
}

Lstm::Lstm(const Checkpoint& checkpoint, const std::string& name, const std::string& layer,
           std::size_t inputs, std::size_t width, Compute& compute)
    : kernels_(&compute.kernels()),
      from_input_(gates_source(checkpoint, name, "ih_" + layer, inputs, width), compute),
      from_hidden_(gates_source(checkpoint, name, "hh_" + layer, width, width), compute) {}

Lstm::State Lstm::start() const {
    return {std::vector<float>(from_hidden_.inputs()), std::vector<float>(from_hidden_.inputs())};
}

void Lstm::step(std::span<const float> input, State& state) const {
    const std::size_t width = state.hidden.size();
    BorrowedScratch scratch;
    const MatrixView sums = scratch.shaped(1, 4 * width);
    from_input_.apply({input, input.size()}, sums);
    from_hidden_.add_to(sums, {state.hidden, width});
    advance_lstm(*kernels_, sums.flat(), state.cell, state.hidden);
}

}  // namespace earful
