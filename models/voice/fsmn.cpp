#include "models/voice/fsmn.h"

#include <fmt/format.h>

#include <cmath>

namespace earful {
namespace {

/// The checkpoint is the only record of a layer's outputs.
Linear load(const Checkpoint& checkpoint, const std::string& name, std::size_t inputs,
            Compute& compute, Quantise quantise = Quantise::never) {
    const std::size_t outputs = checkpoint.shape(name + ".weight", 2)[0];
    return {linear_source(checkpoint, name, outputs, inputs), compute, quantise};
}

}  // namespace

Fsmn::Fsmn(const Checkpoint& checkpoint, std::size_t features, Compute& compute, Quantise quantise)
    : compute_(compute),
      channels_(checkpoint.shape("dfsmn.fc2.0.weight", 2)[0]),
      head_{load(checkpoint, "dfsmn.dnns.0", channels_, compute),
            load(checkpoint, "out", checkpoint.shape("dfsmn.dnns.0.weight", 2)[0], compute)},
      tapped_(TappedNetworks::for_checkpoint(checkpoint, compute)) {
    const auto add_block = [&](const std::string& expand_name, std::size_t inputs,
                               const std::string& project_name, Bias bias,
                               const std::string& memory) {
        const Quantise own = blocks_.empty() ? Quantise::never : quantise;
        Linear expand = load(checkpoint, expand_name, inputs, compute, own);
        Linear project(linear_source(checkpoint, project_name, channels_, expand.outputs(), bias),
                       compute, own);
        blocks_.push_back({{std::move(expand), std::move(project)},
                           FsmnMemory(checkpoint, memory, channels_, compute)});
    };
    add_block("dfsmn.fc1.0", features, "dfsmn.fc2.0", Bias::present, "dfsmn.fsmn1");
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

Fsmn::State Fsmn::start(bool checks_voices, bool finds_faint_speech) const {
    assert(!(checks_voices || finds_faint_speech) || has_voice_check());
    State state;
    state.checks_voices = checks_voices;
    state.finds_faint_speech = finds_faint_speech;
    if (checks_voices || finds_faint_speech)
        state.taps.resize(TappedNetworks::tapped_blocks.size());
    for (const Block& block : blocks_) state.memories.push_back(block.memory.start());
    return state;
}

ConstMatrixView Fsmn::advance(State& state, ConstMatrixView features, bool last) const {
    state.signal.assign(features.rows() * channels_, 0.0F);  // The first block has no skip.
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
        const MatrixView projected =
            i == 0 ? apply(blocks_[i].layers, features, Activation::relu, state)
                   : apply(blocks_[i].layers, {state.signal, channels_}, Activation::none, state);
        blocks_[i].memory.advance(state.memories[i], projected, last, state.signal);
        for (std::size_t tap = 0; tap < state.taps.size(); ++tap) {
            if (TappedNetworks::tapped_blocks.at(tap) == i)
                state.taps[tap].insert(state.taps[tap].end(), state.signal.begin(),
                                       state.signal.end());
        }
    }
    MatrixView output = apply(head_, {state.signal, channels_}, Activation::none, state);
    if (!state.taps.empty()) output = with_tapped_networks(output, state);
    for (float& value : output.flat()) value = 1 / (1 + std::exp(-value));
    return output;
}

MatrixView Fsmn::with_tapped_networks(ConstMatrixView logits, State& state) const {
    const MatrixView output =
        state.checked.shaped(logits.rows(), logits.columns() + (state.checks_voices ? 1 : 0));
    copy(logits, output.slice_columns(0, logits.columns()));
    compute_.for_row_blocks(logits.rows(), [&](std::size_t first, std::size_t count) {
        BorrowedScratch scratch;
        const MatrixView taps = scratch.shaped(count, state.taps.size() * channels_);
        for (std::size_t tap = 0; tap < state.taps.size(); ++tap) {
            copy(ConstMatrixView(state.taps[tap], channels_).slice_rows(first, count),
                 taps.slice_columns(tap * channels_, channels_));
        }
        const MatrixView rows = output.slice_rows(first, count);
        if (state.finds_faint_speech) tapped_->raise_faint_speech(taps, rows.slice_columns(0, 1));
        if (state.checks_voices)
            tapped_->check_voices(taps, rows.slice_columns(logits.columns(), 1));
    });
    for (auto& tap : state.taps)
        tap.erase(tap.begin(),
                  tap.begin() + static_cast<std::ptrdiff_t>(logits.rows() * channels_));
    return output;
}

ConstMatrixView Fsmn::preview(const State& state, State& scratch) const {
    scratch.memories = state.memories;
    scratch.taps = state.taps;
    scratch.checks_voices = state.checks_voices;
    scratch.finds_faint_speech = state.finds_faint_speech;
    return advance(scratch, {std::span<const float>(), blocks_.front().layers.expand.inputs()},
                   true);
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
