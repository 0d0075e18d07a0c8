#include "models/layers/convolution.h"

namespace earful {

Convolution::Convolution(const Checkpoint& checkpoint, const std::string& name,
                         ConvolutionShape shape, Compute& compute, Quantise quantise)
    : compute_(&compute),
      shape_(shape),
      linear_(channels_last(
                  linear_source(checkpoint, name, {shape.outputs, shape.channels, shape.taps}),
                  shape.taps),
              compute, quantise) {}

void Convolution::apply(ConstMatrixView input, MatrixView output, Activation activation) const {
    assert(input.columns() == shape_.channels && output.rows() == output_frames(input.rows()));
    compute_->for_row_blocks(output.rows(), [&](std::size_t first, std::size_t count) {
        BorrowedScratch scratch;
        const MatrixView patches = scratch.shaped(count, linear_.inputs());
        for (std::size_t r = 0; r < count; ++r) gather(input, first + r, patches.row(r));
        linear_.apply(patches, output.slice_rows(first, count), activation);
    });
}

void Convolution::gather(ConstMatrixView input, std::size_t frame, std::span<float> patch) const {
    const std::size_t padding = shape_.taps / 2;
    for (std::size_t tap = 0; tap < shape_.taps; ++tap) {
        const std::size_t padded = frame * shape_.stride + tap;
        float* to = &patch[tap * shape_.channels];
        if (padded < padding || padded - padding >= input.rows()) {
            std::fill_n(to, shape_.channels, 0.0F);
        } else {
            std::copy_n(input.row(padded - padding).data(), shape_.channels, to);
        }
    }
}

}  // namespace earful
