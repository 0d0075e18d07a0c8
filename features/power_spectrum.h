#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

namespace earful {

/// The squared magnitude of an unscaled real FFT. One thread at a time.
class PowerSpectrum {
public:
    /// `size` is even.
    explicit PowerSpectrum(std::size_t size);
    /// Copies would share their scratch.
    PowerSpectrum(const PowerSpectrum&) = delete;
    PowerSpectrum& operator=(const PowerSpectrum&) = delete;
    PowerSpectrum(PowerSpectrum&&) = default;
    PowerSpectrum& operator=(PowerSpectrum&&) = default;
    ~PowerSpectrum() = default;

    /// `frame` has `size` samples. Returns `size / 2 + 1` bins, valid until the next call.
    std::span<const float> operator()(std::span<const float> frame);

private:
    /// Gives real and imaginary parts, interleaved.
    std::function<const float*(std::span<const float>)> transform_;
    std::vector<float> power_;
};

}  // namespace earful
