#pragma once

#include "models/layers/image_convolution.h"
#include "models/speech/conformer/config.h"

namespace earful::conformer {

/// Log-mel [frames, bins] -> a convolution and two separable ones, each of stride 2 -> a linear
/// layer over channels and bands -> [frames / 8, width]. Immutable.
class Stem {
public:
    Stem(const Checkpoint& checkpoint, const std::string& name, const Config& config,
         Compute& compute);

    static std::size_t output_frames(std::size_t frames) { return halved(frames, 3); }
    /// Gives the last frames, as many as `output` has room for.
    void apply(ConstMatrixView features, MatrixView output) const;

private:
    struct Separable {
        DepthwiseImageConvolution depthwise;
        Linear pointwise;
    };

    /// Fills `flat`, [any, bands * channels], from output frame `first` on.
    void convolve(ConstMatrixView features, std::size_t first, MatrixView flat) const;

    Compute* compute_;
    std::size_t channels_;
    ImageConvolution first_;
    std::vector<Separable> separables_;
    Linear projection_;
};

}  // namespace earful::conformer
