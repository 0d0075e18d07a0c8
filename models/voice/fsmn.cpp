#include "models/voice/fsmn.h"

#include <fmt/format.h>

namespace earful {
namespace {

/// The checkpoint is the only record of a layer's outputs.
Linear load(const Checkpoint& checkpoint, const std::string& name, std::size_t inputs,
            Compute& compute, Quantise quantise = Quantise::never) {
    const std::size_t outputs = checkpoint.shape(name + ".weight", 2)[0];
    return {linear_source(checkpoint, name, outputs, inputs), compute, quantise};
}

}  // namespace

Fsmn::Fsmn(const Checkpoint& checkpoint, std::size_t inputs, Compute& compute, Quantise quantise)
    : compute_(compute),
      channels_(checkpoint.shape("dfsmn.fc2.0.weight", 2)[0]),
      head_{load(checkpoint, "dfsmn.dnns.0", channels_, compute),
            load(checkpoint, "out", checkpoint.shape("dfsmn.dnns.0.weight", 2)[0], compute)} {
    const auto add_block = [&](const std::string& expand_name, std::size_t width,
                               const std::string& project_name, Bias bias,
                               const std::string& memory) {
        const Quantise own = blocks_.empty() ? Quantise::never : quantise;
        Linear expand = load(checkpoint, expand_name, width, compute, own);
        Linear project(linear_source(checkpoint, project_name, channels_, expand.outputs(), bias),
                       compute, own);
        blocks_.push_back({{std::move(expand), std::move(project)},
                           FsmnMemory(checkpoint, memory, channels_, compute)});
    };
    add_block("dfsmn.fc1.0", inputs, "dfsmn.fc2.0", Bias::present, "dfsmn.fsmn1");
    for (std::size_t i = 0;; ++i) {
        const std::string name = fmt::format("dfsmn.fsmns.{}", i);
        if (!checkpoint.contains(name + ".fc2.weight")) break;
        add_block(name + ".fc1.0", channels_, name + ".fc2", Bias::absent, name + ".fsmn");
    }
}

std::size_t Fsmn::lookahead() const {
    std::size_t frames = 0;
    for (const Block& block : blocks_) frames += block.memory.lookahead();
    return frames;
}

Fsmn::State Fsmn::start() const {
    State state;
    for (const Block& block : blocks_) state.memories.push_back(block.memory.start());
    return state;
}

MatrixView Fsmn::advance(State& state, ConstMatrixView features, bool last, const Tap& tap) const {
    state.signal.assign(features.rows() * channels_, 0.0F);  // The first block has no skip.
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
        const MatrixView projected =
            i == 0 ? apply(blocks_[i].layers, features, Activation::relu, state)
                   : apply(blocks_[i].layers, {state.signal, channels_}, Activation::none, state);
        blocks_[i].memory.advance(state.memories[i], projected, last, state.signal);
        if (tap) tap(i, {state.signal, channels_});
    }
    return apply(head_, {state.signal, channels_}, Activation::none, state);
}

MatrixView Fsmn::apply(const Bottleneck& layers, ConstMatrixView input, Activation activation,
                       State& state) const {
    const MatrixView output = state.projected.shaped(input.rows(), layers.project.outputs());
    compute_.for_row_blocks(input.rows(), [&](std::size_t first, std::size_t count) {
        BorrowedScratch scratch;
        const MatrixView hidden = scratch.shaped(count, layers.expand.outputs());
        layers.expand.apply(input.slice_rows(first, count), hidden, Activation::relu);
        layers.project.apply(hidden, output.slice_rows(first, count), activation);
    });
    return output;
}

}  // namespace earful
