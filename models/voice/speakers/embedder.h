#pragma once

#include <array>

#include "models/layers/batch_norm.h"
#include "models/voice/speakers/embedder_stem.h"

// 3D-Speaker's CAM++: from the frames of one voice to a voice print.
//
//     [frames, 80] ─ stem ─ a convolution that halves the frames ─ three dense blocks, in which
//     each layer adds 32 channels ─ mean and deviation over time ─ 192 values
namespace earful::speakers {

/// Of length one. The dot product of two says how alike the voices are.
using Print = std::array<float, 192>;

/// Immutable.
class Embedder {
public:
    static constexpr std::size_t fewest_frames = 3;

    Embedder(const Checkpoint& checkpoint, Compute& compute);

    /// `features` is [frames, 80], from KaldiFbank, and loses its mean.
    Print embed(MatrixView features) const;

private:
    /// A batch norm, a ReLU and a linear layer.
    struct Projection {
        BatchNorm norm;
        Linear linear;
    };
    struct DenseLayer {
        Projection narrow;
        Linear local;  ///< Gives what a frame adds to a later one, to itself and to an earlier one.
        Linear squeeze;
        Linear gate;
    };
    struct DenseBlock {
        std::vector<DenseLayer> layers;
        std::size_t dilation;
        Projection transit;
    };

    static DenseBlock load_block(const Checkpoint& checkpoint, std::size_t number,
                                 std::size_t inputs, Compute& compute);
    void project(const Projection& projection, ConstMatrixView input, MatrixView output,
                 Activation activation) const;
    /// Reads the columns of `x` that the layer takes, and writes the next ones.
    void grow(const DenseLayer& layer, std::size_t dilation, MatrixView x) const;

    const Kernels& kernels_;
    EmbedderStem stem_;
    Linear halve_;
    std::vector<DenseBlock> blocks_;
    BatchNorm final_norm_;
    Linear dense_;
};

}  // namespace earful::speakers
