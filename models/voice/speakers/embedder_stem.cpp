#include "models/voice/speakers/embedder_stem.h"

#include "models/layers/batch_norm.h"

namespace earful::speakers {
namespace {

constexpr std::size_t side = 3;
constexpr std::size_t stem_channels = EmbedderStem::channels;

/// The checkpoint's kernels are [outputs, inputs, frequency, time].
Linear load_image_layer(const Checkpoint& checkpoint, const std::string& name,
                        const std::string& norm_name, std::size_t inputs, std::size_t taps,
                        Compute& compute) {
    const auto stored =
        checkpoint.read("head." + name + ".weight", {stem_channels, inputs, taps, taps});
    const BatchNorm norm(checkpoint, "head." + norm_name, stem_channels);
    std::vector<float> bias(taps * stem_channels);
    std::ranges::copy(norm.shift, &bias[taps / 2 * stem_channels]);
    const auto weight = [&](std::size_t row, std::size_t column) {
        const std::size_t output = row % stem_channels;
        const std::size_t kernel = output * inputs + column % inputs;
        return norm.scale[output] *
               stored[(kernel * taps + column / inputs) * taps + row / stem_channels];
    };
    return {computed_source(bias, taps * inputs, weight), compute,
            inputs == 1 ? Quantise::never : Quantise::allowed};
}

}  // namespace

/// Frames of bands of channels, with a band of zeros at either end of each frame.
struct EmbedderStem::Image {
    Image(MatrixScratch& scratch, std::size_t frames, std::size_t inner_bands, std::size_t width)
        : rows(scratch.shaped(frames, (inner_bands + 2) * width)), depth(width) {
        std::ranges::fill(rows.flat(), 0.0F);
    }

    std::size_t bands() const { return rows.columns() / depth - 2; }
    MatrixView inner() const { return rows.slice_columns(depth, bands() * depth); }
    /// Every `stride`th band of a frame, with `reach` neighbours on either side.
    MatrixView patches(std::size_t frame, std::size_t stride, std::size_t reach) const {
        return {&rows.row(frame)[(1 - reach) * depth], bands() / stride, (1 + 2 * reach) * depth,
                stride * depth};
    }

    MatrixView rows;
    std::size_t depth;
};

EmbedderStem::EmbedderStem(const Checkpoint& checkpoint, Compute& compute)
    : opening_{load_image_layer(checkpoint, "conv1", "bn1", 1, side, compute), 1},
      closing_{load_image_layer(checkpoint, "conv2", "bn2", channels, side, compute), 2} {
    for (const std::string name : {"layer1.0.", "layer1.1.", "layer2.0.", "layer2.1."}) {
        const auto load = [&](const char* layer, const char* norm, std::size_t taps) {
            return load_image_layer(checkpoint, name + layer, name + norm, channels, taps, compute);
        };
        const bool halves = blocks_.size() % 2 == 0;
        blocks_.push_back({{load("conv1", "bn1", side), halves ? 2U : 1U},
                           {load("conv2", "bn2", side), 1},
                           std::nullopt});
        if (halves) blocks_.back().shortcut = load("shortcut.0", "shortcut.1", 1);
    }
}

void EmbedderStem::apply(ConstMatrixView features, MatrixView output) const {
    const std::size_t frames = features.rows();
    std::array<BorrowedScratch, 3> scratch;
    const Image spectrum(scratch[2], frames, bins, 1);
    copy(features, spectrum.inner());
    Image x(scratch[0], frames, bins, channels);
    convolve(opening_, spectrum, x);
    for (std::size_t turn = 0; const Block& block : blocks_) {
        const Image middle(scratch[2], frames, x.bands() / block.first.stride, channels);
        convolve(block.first, x, middle);
        if (block.shortcut) {
            const Image halved(scratch.at(++turn % 2), frames, middle.bands(), channels);
            for (std::size_t t = 0; t < frames; ++t)
                block.shortcut->apply(x.patches(t, 2, 0), halved.patches(t, 1, 0));
            x = halved;
        }
        convolve(block.second, middle, x);
    }
    const Image last(scratch[2], frames, bands, channels);
    convolve(closing_, x, last);
    copy(last.inner(), output);
}

void EmbedderStem::convolve(const Convolution& convolution, const Image& input,
                            const Image& output) {
    const std::size_t frames = input.rows.rows();
    const std::size_t count = output.bands();
    BorrowedScratch scratch;
    const MatrixView ring = scratch.shaped(side * count, side * channels);
    // By the frame's number plus one.
    const auto shares = [&](std::size_t place) {
        return ring.slice_rows(place % side * count, count);
    };
    std::ranges::fill(shares(0).flat(), 0.0F);
    convolution.linear.apply(input.patches(0, convolution.stride, 1), shares(1));
    for (std::size_t t = 0; t < frames; ++t) {
        if (t + 1 < frames) {
            convolution.linear.apply(input.patches(t + 1, convolution.stride, 1), shares(t + 2));
        } else {
            std::ranges::fill(shares(t + 2).flat(), 0.0F);
        }
        const float* before = shares(t).data();
        const float* own = shares(t + 1).data() + channels;
        const float* after = shares(t + 2).data() + 2 * channels;
        float* sums = output.inner().row(t).data();
        for (std::size_t at = 0; at < count * side * channels; at += side * channels) {
            std::array<float, channels> pixel{};
            for (std::size_t c = 0; c < channels; ++c)
                pixel[c] = std::max(0.0F, sums[c] + before[at + c] + own[at + c] + after[at + c]);
            sums = std::ranges::copy(pixel, sums).out;
        }
    }
}

}  // namespace earful::speakers
