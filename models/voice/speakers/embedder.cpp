#include "models/voice/speakers/embedder.h"

#include <fmt/format.h>

#include <numeric>

#include "models/layers/column_means.h"
#include "models/voice/speakers/moments.h"

namespace earful::speakers {
namespace {

constexpr std::size_t stem_width = EmbedderStem::bands * EmbedderStem::channels;
constexpr std::size_t halving_taps = 5;
constexpr std::size_t narrow_width = 128;
constexpr std::size_t growth = 32;
constexpr std::size_t local_taps = 3;
constexpr std::size_t final_width = 512;
/// A layer's gate is the same for so many frames.
constexpr std::size_t gate_run = 100;

/// A convolution without bias, with the batch norm that follows it. `place` says where in a stored
/// row each input's weight is.
template <class Place = std::identity>
Linear load_normed(const Checkpoint& checkpoint, const std::string& name, const BatchNorm& norm,
                   const Shape& shape, Compute& compute, Quantise quantise, Place place = {}) {
    const auto stored = checkpoint.read(name + ".weight", shape);
    const std::size_t inputs = stored.size() / shape.front();
    const auto weight = [&](std::size_t row, std::size_t column) {
        return norm.scale[row] * stored[row * inputs + place(column)];
    };
    return {computed_source(norm.shift, inputs, weight), compute, quantise};
}

/// From taps of bands of channels, to channels of bands of taps.
std::size_t halving_place(std::size_t column) {
    const std::size_t channel = column % EmbedderStem::channels;
    const std::size_t band = column % stem_width / EmbedderStem::channels;
    return (channel * EmbedderStem::bands + band) * halving_taps + column / stem_width;
}

Linear load_local(const Checkpoint& checkpoint, const std::string& name, Compute& compute) {
    const auto stored = checkpoint.read(name + ".weight", {growth, narrow_width, local_taps});
    const auto weight = [&](std::size_t row, std::size_t column) {
        return stored[(row % growth * narrow_width + column) * local_taps + row / growth];
    };
    return {computed_source(std::vector<float>(local_taps * growth), narrow_width, weight), compute,
            Quantise::coarsely};
}

/// For each run of frames, its mean plus that of all the frames.
std::vector<float> contexts_of(ConstMatrixView frames) {
    std::vector<float> contexts;
    std::vector<float> whole(frames.columns());
    for (std::size_t first = 0; first < frames.rows(); first += gate_run) {
        const std::size_t count = std::min(gate_run, frames.rows() - first);
        const std::vector<float> mean = column_means(frames.slice_rows(first, count));
        const float share = static_cast<float>(count) / static_cast<float>(frames.rows());
        for (std::size_t c = 0; c < mean.size(); ++c) whole[c] += share * mean[c];
        contexts.insert(contexts.end(), mean.begin(), mean.end());
    }
    const MatrixView rows(contexts, whole.size());
    add_to(rows, ConstMatrixView(whole.data(), rows.rows(), whole.size(), 0));
    return contexts;
}

}  // namespace

Embedder::Embedder(const Checkpoint& checkpoint, Compute& compute)
    : kernels_(compute.kernels()),
      stem_(checkpoint, compute),
      halve_(load_normed(checkpoint, "xvector.tdnn.linear",
                         {checkpoint, "xvector.tdnn.nonlinear.batchnorm", narrow_width},
                         {narrow_width, stem_width, halving_taps}, compute, Quantise::allowed,
                         halving_place)),
      final_norm_(checkpoint, "xvector.out_nonlinear.batchnorm", final_width),
      dense_(load_normed(checkpoint, "xvector.dense.linear",
                         {checkpoint, "xvector.dense.nonlinear.batchnorm", Print().size(),
                          BatchNorm::Affine::absent},
                         {Print().size(), 2 * final_width, 1}, compute, Quantise::never)) {
    for (std::size_t inputs = narrow_width; blocks_.size() < 3;) {
        blocks_.push_back(load_block(checkpoint, blocks_.size() + 1, inputs, compute));
        inputs = blocks_.back().transit.linear.outputs();
    }
}

Embedder::DenseBlock Embedder::load_block(const Checkpoint& checkpoint, std::size_t number,
                                          std::size_t inputs, Compute& compute) {
    constexpr std::array<std::size_t, 3> sizes{12, 24, 16};
    constexpr std::size_t squeezed = narrow_width / 2;
    std::vector<DenseLayer> layers;
    for (; layers.size() < sizes.at(number - 1); inputs += growth) {
        const std::string name = fmt::format("xvector.block{}.tdnnd{}.", number, layers.size() + 1);
        layers.push_back({{BatchNorm(checkpoint, name + "nonlinear1.batchnorm", inputs),
                           load_normed(checkpoint, name + "linear1",
                                       {checkpoint, name + "nonlinear2.batchnorm", narrow_width},
                                       {narrow_width, inputs, 1}, compute, Quantise::coarsely)},
                          load_local(checkpoint, name + "cam_layer.linear_local", compute),
                          Linear(linear_source(checkpoint, name + "cam_layer.linear1",
                                               {squeezed, narrow_width, 1}, Bias::present),
                                 compute, Quantise::never),
                          Linear(linear_source(checkpoint, name + "cam_layer.linear2",
                                               {growth, squeezed, 1}, Bias::present),
                                 compute, Quantise::never)});
    }
    const std::string name = fmt::format("xvector.transit{}.", number);
    return {
        std::move(layers),
        number == 1 ? 1U : 2U,
        {BatchNorm(checkpoint, name + "nonlinear.batchnorm", inputs),
         Linear(linear_source(checkpoint, name + "linear", {inputs / 2, inputs, 1}, Bias::absent),
                compute, Quantise::coarsely)}};
}

Print Embedder::embed(MatrixView features) const {
    assert(features.rows() >= fewest_frames);
    subtract_mean(features);

    std::array<BorrowedScratch, 2> scratch;
    const MatrixView padded = scratch[1].shaped(features.rows() + halving_taps - 1, stem_width);
    std::ranges::fill(padded.flat(), 0.0F);
    stem_.apply(features, padded.slice_rows(halving_taps / 2, features.rows()));
    const std::size_t frames = divide_up(features.rows(), 2);
    const auto room_for = [&](std::size_t block) {
        return scratch.at(block % 2).shaped(
            frames, block < blocks_.size() ? blocks_[block].transit.linear.inputs() : final_width);
    };
    MatrixView x = room_for(0);
    halve_.apply({padded.data(), frames, halve_.inputs(), 2 * stem_width},
                 x.slice_columns(0, narrow_width), Activation::relu);
    for (std::size_t done = 0; const DenseBlock& block : blocks_) {
        for (const DenseLayer& layer : block.layers) grow(layer, block.dilation, x);
        const MatrixView next = room_for(++done);
        project(block.transit, x, next.slice_columns(0, x.columns() / 2), Activation::none);
        x = next;
    }
    for (std::size_t t = 0; t < frames; ++t) {
        kernels_.rectify(x.row(t).data(), final_norm_.scale.data(), final_norm_.shift.data(), 0,
                         x.row(t).data(), final_width);
    }
    Moments moments(x);
    std::vector<float> summary = std::move(moments.mean);
    for (const float variance : moments.variance)
        summary.push_back(
            std::sqrt(variance * static_cast<float>(frames) / static_cast<float>(frames - 1)));

    Print print{};
    dense_.apply({summary, summary.size()}, {print, print.size()});
    const float length =
        std::sqrt(std::inner_product(print.begin(), print.end(), print.begin(), 1e-20F));
    for (float& value : print) value /= length;
    return print;
}

void Embedder::project(const Projection& projection, ConstMatrixView input, MatrixView output,
                       Activation activation) const {
    constexpr std::size_t block = 24;
    const auto& [norm, linear] = projection;
    BorrowedScratch scratch;
    for (std::size_t first = 0; first < input.rows(); first += block) {
        const MatrixView rows =
            scratch.shaped(std::min(block, input.rows() - first), linear.inputs());
        for (std::size_t r = 0; r < rows.rows(); ++r) {
            kernels_.rectify(input.row(first + r).data(), norm.scale.data(), norm.shift.data(), 0,
                             rows.row(r).data(), rows.columns());
        }
        linear.apply(rows, output.slice_rows(first, rows.rows()), activation);
    }
}

void Embedder::grow(const DenseLayer& layer, std::size_t dilation, MatrixView x) const {
    const std::size_t frames = x.rows();
    std::array<BorrowedScratch, 2> scratch;
    const MatrixView narrow = scratch[0].shaped(frames, narrow_width);
    project(layer.narrow, x, narrow, Activation::relu);
    const std::vector<float> contexts = contexts_of(narrow);
    const std::vector<float> squeezed =
        layer.squeeze.applied({contexts, narrow_width}, Activation::relu);
    const std::vector<float> gates =
        layer.gate.applied({squeezed, layer.gate.inputs()}, Activation::sigmoid);

    const MatrixView shares = scratch[1].shaped(frames + 2 * dilation, local_taps * growth);
    std::ranges::fill(shares.slice_rows(0, dilation).flat(), 0.0F);
    std::ranges::fill(shares.slice_rows(dilation + frames, dilation).flat(), 0.0F);
    layer.local.apply(narrow, shares.slice_rows(dilation, frames));
    for (std::size_t t = 0; t < frames; ++t) {
        const float* before = shares.row(t).data();
        const float* own = &shares.row(t + dilation)[growth];
        const float* after = &shares.row(t + 2 * dilation)[2 * growth];
        const float* gate = &gates[t / gate_run * growth];
        float* fresh = &x.row(t)[layer.narrow.linear.inputs()];
        for (std::size_t c = 0; c < growth; ++c)
            fresh[c] = (before[c] + own[c] + after[c]) * gate[c];
    }
}

}  // namespace earful::speakers
