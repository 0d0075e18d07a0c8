#include "models/layers/image_convolution.h"

namespace earful {
namespace {

constexpr std::size_t side = 3;
constexpr std::size_t taps = side * side;

/// Calls `visit(frame offset, first band offset, pixels)` for each row of input pixels that an
/// output sees.
template <class Visit>
void for_each_neighbour(ConstStrip input, const Strip& output, std::size_t pixel, Visit visit) {
    const std::size_t middle = 2 * (pixel % output.bands);
    const std::size_t df = middle == 0 ? 1 : 0;
    const std::size_t band = middle + df - 1;
    const std::size_t bands = std::min(side - df, input.bands - band);
    for (std::size_t dt = 0; dt < side; ++dt) {
        // Before the start, this wraps round to a value that is too large.
        const std::size_t frame =
            2 * (output.first_frame + pixel / output.bands) + dt - 1 - input.first_frame;
        if (frame < input.frames())
            visit(dt, df, input.pixels.slice_rows(frame * input.bands + band, bands));
    }
}

}  // namespace

ImageConvolution::ImageConvolution(const Checkpoint& checkpoint, const std::string& name,
                                   std::size_t channels, std::size_t outputs, Axes axes,
                                   Compute& compute)
    : compute_(&compute),
      axes_(axes),
      // Rounding the spectrogram itself would blur it, and saves next to nothing.
      linear_(channels_last(linear_source(checkpoint, name, {outputs, channels, side, side}), taps),
              compute, channels == 1 ? Quantise::never : Quantise::allowed) {}

void ImageConvolution::apply(ConstStrip input, Strip output, Activation activation) const {
    assert(output.bands == halved(input.bands));
    const std::size_t channels = input.pixels.columns();
    compute_->for_row_blocks(output.pixels.rows(), [&](std::size_t first, std::size_t count) {
        BorrowedScratch scratch;
        const MatrixView patches = scratch.shaped(count, linear_.inputs());
        std::ranges::fill(patches.flat(), 0.0F);
        for (std::size_t r = 0; r < count; ++r) {
            const auto gather = [&](std::size_t dt, std::size_t df, ConstMatrixView pixels) {
                for (std::size_t i = 0; i < pixels.rows(); ++i, ++df) {
                    const std::size_t tap =
                        axes_ == Axes::time_first ? dt * side + df : df * side + dt;
                    std::ranges::copy(pixels.row(i), &patches.row(r)[tap * channels]);
                }
            };
            for_each_neighbour(input, output, first + r, gather);
        }
        linear_.apply(patches, output.pixels.slice_rows(first, count), activation);
    });
}

DepthwiseImageConvolution::DepthwiseImageConvolution(const Checkpoint& checkpoint,
                                                     const std::string& name, std::size_t channels,
                                                     const Kernels& kernels)
    : kernels_(&kernels),
      taps_(channels * taps),
      bias_(checkpoint.read(name + ".bias", {channels})) {
    const auto stored = checkpoint.read(name + ".weight", {channels, 1, side, side});
    transpose({stored, taps}, {taps_, channels});
}

void DepthwiseImageConvolution::apply(ConstStrip input, Strip output) const {
    for (std::size_t pixel = 0; pixel < output.pixels.rows(); ++pixel) {
        const auto sums = output.pixels.row(pixel);
        std::ranges::copy(bias_, sums.begin());
        const auto add = [&](std::size_t dt, std::size_t df, ConstMatrixView pixels) {
            kernels_->add_filtered(pixels.flat().data(), &taps_[(dt * side + df) * sums.size()],
                                   pixels.rows(), sums.size(), 1, sums.data());
        };
        for_each_neighbour(input, output, pixel, add);
    }
}

}  // namespace earful
