#pragma once

#include <span>
#include <string>
#include <vector>

#include "models/layers/linear.h"

// 3 x 3 convolutions of stride 2 over time and frequency, with zeros all round. They make the stems
// that shorten a spectrogram.
namespace earful {

/// Consecutive frames of an image.
template <class T>
struct BasicStrip {
    BasicMatrixView<T> pixels;  ///< [frames * bands, channels]
    std::size_t bands = 0;
    std::size_t first_frame = 0;

    std::size_t frames() const { return pixels.rows() / bands; }
    operator BasicStrip<const T>() const { return {pixels, bands, first_frame}; }
};

using Strip = BasicStrip<float>;
using ConstStrip = BasicStrip<const float>;

/// How many frames or bands a convolution makes of so many.
constexpr std::size_t halved(std::size_t count, std::size_t times = 1) {
    return divide_up(count, std::size_t{1} << times);
}

/// The order of a checkpoint's kernel.
enum class Axes : bool { time_first, frequency_first };

/// Every output channel sees every input channel. Immutable.
class ImageConvolution {
public:
    ImageConvolution(const Checkpoint& checkpoint, const std::string& name, std::size_t channels,
                     std::size_t outputs, Axes axes, Compute& compute);

    /// Frames that `input` lacks count as zeros.
    void apply(ConstStrip input, Strip output, Activation activation) const;

private:
    Compute* compute_;
    Axes axes_;
    Linear linear_;
};

/// Each channel by itself. Immutable; runs on the calling thread.
class DepthwiseImageConvolution {
public:
    /// The kernel has time first.
    DepthwiseImageConvolution(const Checkpoint& checkpoint, const std::string& name,
                              std::size_t channels, const Kernels& kernels);

    void apply(ConstStrip input, Strip output) const;

private:
    const Kernels* kernels_;
    std::vector<float> taps_;  ///< [9, channels]
    std::vector<float> bias_;
};

}  // namespace earful
