#include "models/speech/conformer/stem.h"

#include <array>
#include <cmath>

namespace earful::conformer {
namespace {

/// Output frames that are convolved together. A whole clip's first image would take 100 MB.
constexpr std::size_t strip_frames = 8;

LinearSource projection_source(const Checkpoint& checkpoint, const std::string& name,
                               const Config& config) {
    const std::size_t bands = halved(config.mel_bins, 3);
    const std::size_t width = config.stack.width;
    return scaled(
        channels_last(linear_source(checkpoint, name, width, config.stem_channels * bands), bands),
        config.scales_input ? std::sqrt(static_cast<float>(width)) : 1);
}

}  // namespace

Stem::Stem(const Checkpoint& checkpoint, const std::string& name, const Config& config,
           Compute& compute)
    : compute_(&compute),
      channels_(config.stem_channels),
      first_(checkpoint, name + ".layers.0", 1, channels_, Axes::time_first, compute),
      projection_(projection_source(checkpoint, name + ".linear", config), compute,
                  Quantise::coarsely) {
    for (const auto& [depthwise, pointwise] :
         {std::pair(".layers.2", ".layers.3"), std::pair(".layers.5", ".layers.6")}) {
        separables_.push_back(
            {DepthwiseImageConvolution(checkpoint, name + depthwise, channels_, compute.kernels()),
             Linear(linear_source(checkpoint, name + pointwise, {channels_, channels_, 1, 1}),
                    compute, Quantise::coarsely)});
    }
}

void Stem::apply(ConstMatrixView features, MatrixView output) const {
    assert(output.rows() <= output_frames(features.rows()));
    const std::size_t earlier = output_frames(features.rows()) - output.rows();
    compute_->for_row_blocks(output.rows(), [&](std::size_t first, std::size_t count) {
        BorrowedScratch scratch;
        const MatrixView flat = scratch.shaped(count, projection_.inputs());
        for (std::size_t at = 0; at < count; at += strip_frames)
            convolve(features, earlier + first + at,
                     flat.slice_rows(at, std::min(strip_frames, count - at)));
        projection_.apply(flat, output.slice_rows(first, count));
    });
}

void Stem::convolve(ConstMatrixView features, std::size_t first, MatrixView flat) const {
    // What the output frames see of the image that has been halved so many times.
    const auto strip_in = [&](MatrixScratch& scratch, std::size_t times) -> Strip {
        const std::size_t step = std::size_t{8} >> times;
        const std::size_t start = first == 0 ? 0 : first * step - (step - 1);
        const std::size_t end =
            std::min((first + flat.rows()) * step, halved(features.rows(), times));
        const std::size_t bands = halved(features.columns(), times);
        return {scratch.shaped((end - start) * bands, channels_), bands, start};
    };
    BorrowedScratch images;
    BorrowedScratch filtered_images;
    Strip image = strip_in(images, 1);
    first_.apply({{features.flat(), 1}, features.columns(), 0}, image, Activation::relu);
    for (std::size_t times = 2; const Separable& separable : separables_) {
        const Strip filtered = strip_in(filtered_images, times);
        separable.depthwise.apply(image, filtered);
        image = strip_in(images, times++);
        separable.pointwise.apply(filtered.pixels, image.pixels, Activation::relu);
    }
    std::ranges::copy(image.pixels.flat(), flat.data());
}

}  // namespace earful::conformer
