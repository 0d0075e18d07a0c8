#include "models/voice/speakers/segmenter.h"

#include <fmt/format.h>

#include <cmath>

#include "models/layers/lstm.h"
#include "models/voice/speakers/moments.h"

namespace earful::speakers {
namespace {

constexpr std::size_t filters = 80;
constexpr std::size_t filter_taps = 251;
constexpr std::size_t filter_stride = 10;
constexpr std::size_t stage_channels = 60;
constexpr std::size_t stage_taps = 5;
constexpr std::size_t pooled = 3;
constexpr std::size_t lstm_width = 128;
constexpr float leak = 0.01F;
constexpr float norm_epsilon = 1e-5F;

LinearSource stage_source(const Checkpoint& checkpoint, std::size_t stage) {
    if (stage == 0)
        return matrix_source(checkpoint, "/sincnet/conv1d.0/Concat_2_output_0",
                             {filters, 1, filter_taps});
    const Shape shape{stage_channels, stage == 1 ? filters : stage_channels, stage_taps};
    return channels_last(linear_source(checkpoint, fmt::format("sincnet.conv1d.{}", stage), shape),
                         stage_taps);
}

/// The export has numbers for names. `half` is 0 for the input's weights, and 1 for the state's.
Linear load_gates(const Checkpoint& checkpoint, std::size_t layer, std::size_t direction,
                  std::size_t half, Compute& compute) {
    constexpr std::array<std::size_t, 4> numbers{783, 826, 869, 912};
    constexpr std::size_t gates = 4 * lstm_width;
    const auto name = [&](std::size_t after) {
        return fmt::format("onnx::LSTM_{}", numbers.at(layer) + after);
    };
    const auto stored_row = [](std::size_t row) {
        constexpr std::array<std::size_t, 4> onnx_place{0, 2, 3, 1};  // Of PyTorch's gates.
        return onnx_place.at(row / lstm_width) * lstm_width + row % lstm_width;
    };
    const std::size_t below = layer == 0 ? stage_channels : 2 * lstm_width;
    const std::size_t inputs = half == 0 ? below : lstm_width;
    const auto weights = checkpoint.read(name(1 + half), {2, gates, inputs});
    const auto biases = checkpoint.read(name(0), {2, 2 * gates});
    std::vector<float> bias(gates);
    for (std::size_t row = 0; row < gates; ++row)
        bias[row] = biases[(2 * direction + half) * gates + stored_row(row)];
    const auto weight = [&](std::size_t row, std::size_t column) {
        return weights[(direction * gates + stored_row(row)) * inputs + column];
    };
    return {computed_source(bias, inputs, weight), compute, Quantise::coarsely};
}

Linear load_head(const Checkpoint& checkpoint, std::size_t layer, Compute& compute) {
    const std::size_t inputs = layer == 0 ? 2 * lstm_width : lstm_width;
    const std::size_t outputs = layer == 2 ? voices_of_class.size() : lstm_width;
    const auto weights =
        checkpoint.read(fmt::format("onnx::MatMul_{}", 915 + layer), {inputs, outputs});
    LinearSource source = columns_source({weights, outputs});
    source.bias = checkpoint.read(
        layer == 2 ? "classifier.bias" : fmt::format("linear.{}.bias", layer), {outputs});
    return {source, compute, layer == 2 ? Quantise::never : Quantise::allowed};
}

/// Each column over its rows, and then a leaky ReLU.
void normalise_over_time(const Kernels& kernels, MatrixView rows, std::vector<float> gain,
                         std::vector<float> bias) {
    const Moments moments(rows);
    for (std::size_t c = 0; c < gain.size(); ++c) {
        gain[c] /= std::sqrt(moments.variance[c] + norm_epsilon);
        bias[c] -= moments.mean[c] * gain[c];
    }
    for (std::size_t r = 0; r < rows.rows(); ++r) {
        float* row = rows.row(r).data();
        kernels.rectify(row, gain.data(), bias.data(), leak, row, gain.size());
    }
}

}  // namespace

Segmenter::Segmenter(const Checkpoint& checkpoint, Compute& compute)
    : kernels_(compute.kernels()),
      wave_gain_(checkpoint.read("sincnet.wav_norm1d.weight", {1})),
      wave_bias_(checkpoint.read("sincnet.wav_norm1d.bias", {1})) {
    for (std::size_t i = 0; i < 3; ++i) {
        const LinearSource source = stage_source(checkpoint, i);
        const std::string norm = fmt::format("sincnet.norm1d.{}", i);
        // Rounding the waveform would drown its weak bands.
        stages_.push_back({Linear(source, compute, i == 0 ? Quantise::never : Quantise::allowed),
                           checkpoint.read(norm + ".weight", {source.outputs}),
                           checkpoint.read(norm + ".bias", {source.outputs})});
        head_.push_back(load_head(checkpoint, i, compute));
    }
    for (std::size_t i = 0; i < 8; ++i) {
        directions_.push_back({load_gates(checkpoint, i / 2, i % 2, 0, compute),
                               load_gates(checkpoint, i / 2, i % 2, 1, compute)});
    }
}

std::vector<std::vector<float>> Segmenter::classify(
    std::span<const std::span<const float>> windows) const {
    const std::size_t batch = windows.size();
    const std::size_t rows = window_frames * batch;
    std::array<BorrowedScratch, 2> scratch;
    MatrixView x = scratch[0].shaped(rows, stage_channels);
    for (std::size_t i = 0; i < batch; ++i)
        shorten(windows[i], {x.row(i).data(), window_frames, x.columns(), batch * x.columns()});

    std::size_t turn = 0;
    for (std::size_t i = 0; i < directions_.size(); i += 2) {
        const MatrixView next = scratch.at(++turn % 2).shaped(rows, 2 * lstm_width);
        run(directions_[i], false, x, next.slice_columns(0, lstm_width));
        run(directions_[i + 1], true, x, next.slice_columns(lstm_width, lstm_width));
        x = next;
    }
    for (const Linear& layer : head_) {
        const MatrixView next = scratch.at(++turn % 2).shaped(rows, layer.outputs());
        layer.apply(x, next);
        x = next;
        if (&layer == &head_.back()) break;
        for (float& value : x.flat()) value = std::max(value, leak * value);
    }
    std::vector<std::vector<float>> classes(batch);
    for (std::size_t r = 0; r < rows; ++r) {
        kernels_.softmax(x.row(r).data(), x.columns());
        classes[r % batch].insert(classes[r % batch].end(), x.row(r).begin(), x.row(r).end());
    }
    return classes;
}

void Segmenter::shorten(std::span<const float> window, MatrixView output) const {
    std::array<BorrowedScratch, 2> scratch;
    const std::span<float> wave = scratch[1].shaped(window_length, 1).flat();
    std::ranges::fill(wave.subspan(window.size()), 0.0F);
    std::ranges::copy(window, wave.begin());
    const auto [mean, variance] = Moments::of_all(wave);
    const float gain = wave_gain_.front() / std::sqrt(variance + norm_epsilon);
    const float bias = wave_bias_.front() - mean * gain;
    for (float& sample : wave) sample = sample * gain + bias;

    ConstMatrixView patches(wave.data(), (wave.size() - filter_taps) / filter_stride + 1,
                            filter_taps, filter_stride);
    for (std::size_t i = 0; i + 1 < stages_.size(); ++i) {
        const MatrixView frames =
            scratch.at(i).shaped(patches.rows() / pooled, stages_[i].gain.size());
        pool(stages_[i], patches, frames);
        patches = {frames.data(), frames.rows() - stage_taps + 1, stage_taps * frames.columns(),
                   frames.columns()};
    }
    pool(stages_.back(), patches, output);
}

void Segmenter::pool(const Stage& stage, ConstMatrixView patches, MatrixView output) const {
    constexpr std::size_t block = 8;  // So that the patches stay in the first cache.
    assert(output.rows() == patches.rows() / pooled);
    const bool takes_magnitude = &stage == stages_.data();
    BorrowedScratch scratch;
    for (std::size_t first = 0; first < output.rows(); first += block) {
        const std::size_t count = std::min(block, output.rows() - first);
        const MatrixView sums = scratch.shaped(pooled * count, output.columns());
        stage.convolution.apply(patches.slice_rows(pooled * first, pooled * count), sums);
        if (takes_magnitude) {
            for (float& value : sums.flat()) value = std::abs(value);
        }
        for (std::size_t r = 0; r < count; ++r) {
            const float* three = sums.row(pooled * r).data();
            const auto to = output.row(first + r);
            for (std::size_t c = 0; c < to.size(); ++c) {
                const float of_two = std::max(three[c], three[to.size() + c]);
                to[c] = std::max(of_two, three[2 * to.size() + c]);
            }
        }
    }
    normalise_over_time(kernels_, output, stage.gain, stage.bias);
}

void Segmenter::run(const Direction& direction, bool is_backward, ConstMatrixView input,
                    MatrixView output) const {
    constexpr std::size_t block = 12;  // Frames whose inputs are multiplied together.
    const std::size_t batch = input.rows() / window_frames;
    std::vector<float> state(2 * batch * lstm_width);
    const MatrixView cells = MatrixView(state, lstm_width).slice_rows(0, batch);
    MatrixView hidden = MatrixView(state, lstm_width).slice_rows(batch, batch);
    BorrowedScratch scratch;
    for (std::size_t done = 0; done < window_frames; done += block) {
        const std::size_t count = std::min(block, window_frames - done);
        const std::size_t first = is_backward ? window_frames - done - count : done;
        const MatrixView sums = scratch.shaped(count * batch, 4 * lstm_width);
        direction.from_input.apply(input.slice_rows(first * batch, count * batch), sums);
        for (std::size_t step = 0; step < count; ++step) {
            const std::size_t at = is_backward ? count - 1 - step : step;
            const MatrixView own = sums.slice_rows(at * batch, batch);
            direction.from_hidden.add_to(own, hidden);
            hidden = output.slice_rows((first + at) * batch, batch);
            for (std::size_t i = 0; i < batch; ++i)
                advance_lstm(kernels_, own.row(i), cells.row(i), hidden.row(i));
        }
    }
}

}  // namespace earful::speakers
