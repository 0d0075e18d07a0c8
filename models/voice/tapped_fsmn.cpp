#include "models/voice/tapped_fsmn.h"

#include <algorithm>
#include <cmath>

#include "models/layers/embedded_weights.h"

namespace earful {
namespace {

// tests/training/voice_check.py and speech_edges.py write the files, and describe them.
constexpr std::size_t check_size = 64;
constexpr std::uint32_t stored_check[] = {
#include "voice_check.bin.inc"
};
constexpr std::uint32_t stored_edges[] = {
#include "speech_edges.safetensors.inc"
};
constexpr std::size_t edges_block = 5;
constexpr float own_share = 0.3F;  ///< Of the model's logit.

float probability_from(float logit) {
    return 1 / (1 + std::exp(-logit));
}

void wait_in(std::vector<float>& queue, ConstMatrixView frames) {
    queue.insert(queue.end(), frames.flat().begin(), frames.flat().end());
}

void drop_first(std::vector<float>& queue, std::size_t count) {
    queue.erase(queue.begin(), queue.begin() + static_cast<std::ptrdiff_t>(count));
}

}  // namespace

TappedFsmn::TappedFsmn(const Checkpoint& checkpoint, std::size_t inputs, Compute& compute,
                       Quantise quantise)
    : compute_(compute), model_(checkpoint, inputs, compute, quantise) {
    EmbeddedWeights weights(stored_check);
    if (!weights.is_for(checkpoint.read("out.weight", checkpoint.shape("out.weight", 2)))) return;
    check_.emplace(VoiceCheck{
        weights.next_layer(check_size, checked_blocks.size() * model_.channels(), compute),
        weights.next_layer(1, check_size, compute)});
    edges_.emplace(embedded_checkpoint(stored_edges, "the network for edges"),
                   inputs + model_.channels(), compute);
}

TappedFsmn::State TappedFsmn::start(Uses uses) const {
    assert(!(uses.checks_voices || uses.corrects_edges) || has_voice_check());
    return {uses, model_.start(), edges_ ? edges_->start() : Fsmn::State(), {}, {}};
}

ConstMatrixView TappedFsmn::advance(State& state, ConstMatrixView features, bool last) const {
    State::Waiting& waiting = state.waiting;
    if (state.uses.corrects_edges) wait_in(waiting.features, features);
    const auto tap = [&](std::size_t block, ConstMatrixView frames) {
        if (state.uses.corrects_edges && block == edges_block) find_edges(state, frames, last);
        for (std::size_t i = 0; i < checked_blocks.size() && state.uses.checks_voices; ++i) {
            if (checked_blocks.at(i) == block) wait_in(waiting.blocks.at(i), frames);
        }
    };
    MatrixView output = model_.advance(state.model, features, last, tap);
    if (state.uses.checks_voices) output = with_voice_check(state, output);
    for (std::size_t t = 0; t < output.rows(); ++t) {
        const std::span<float> row = output.row(t);
        if (state.uses.corrects_edges) row[0] = own_share * row[0] + waiting.edges.at(2 * t);
        std::ranges::transform(row, row.begin(), probability_from);
        if (state.uses.corrects_edges && state.uses.checks_voices)
            row.back() = (row.back() + probability_from(waiting.edges.at(2 * t + 1))) / 2;
    }
    if (state.uses.corrects_edges) drop_first(waiting.edges, 2 * output.rows());
    return output;
}

ConstMatrixView TappedFsmn::preview(const State& state, State& scratch) const {
    scratch.uses = state.uses;
    scratch.model.memories = state.model.memories;
    scratch.edges.memories = state.edges.memories;
    scratch.waiting = state.waiting;
    return advance(scratch, {std::span<const float>(), model_.inputs()}, true);
}

void TappedFsmn::find_edges(State& state, ConstMatrixView block, bool last) const {
    if (!edges_) return;
    std::vector<float>& features = state.waiting.features;
    const std::size_t bins = model_.inputs();
    const MatrixView joined = state.joined.shaped(block.rows(), edges_->inputs());
    copy(ConstMatrixView(features, bins).slice_rows(0, block.rows()),
         joined.slice_columns(0, bins));
    if (block.rows() > 0) copy(block, joined.slice_columns(bins, block.columns()));
    drop_first(features, block.rows() * bins);
    wait_in(state.waiting.edges, edges_->advance(state.edges, joined, last));
}

MatrixView TappedFsmn::with_voice_check(State& state, ConstMatrixView logits) const {
    const MatrixView output = state.joined.shaped(logits.rows(), logits.columns() + 1);
    copy(logits, output.slice_columns(0, logits.columns()));
    const std::size_t channels = model_.channels();
    auto& blocks = state.waiting.blocks;
    compute_.for_row_blocks(logits.rows(), [&](std::size_t first, std::size_t count) {
        if (!check_) return;
        BorrowedScratch inputs;
        BorrowedScratch hidden;
        const MatrixView taps = inputs.shaped(count, blocks.size() * channels);
        for (std::size_t i = 0; i < blocks.size(); ++i)
            copy(ConstMatrixView(blocks.at(i), channels).slice_rows(first, count),
                 taps.slice_columns(i * channels, channels));
        const MatrixView units = hidden.shaped(count, check_size);
        check_->hidden.apply(taps, units, Activation::relu);
        check_->output.apply(units,
                             output.slice_rows(first, count).slice_columns(logits.columns(), 1),
                             Activation::none);
    });
    for (std::vector<float>& block : blocks) drop_first(block, logits.rows() * channels);
    return output;
}

}  // namespace earful
