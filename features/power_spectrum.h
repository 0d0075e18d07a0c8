#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

struct kiss_fftr_state;

namespace earful {

/// The squared magnitude of an unscaled real FFT. One thread at a time.
class PowerSpectrum {
public:
    /// `size` is even.
    explicit PowerSpectrum(std::size_t size);

    /// `frame` has `size` samples. Returns `size / 2 + 1` bins, valid until the next call.
    std::span<const float> operator()(std::span<const float> frame);

private:
    std::unique_ptr<kiss_fftr_state, void (*)(void*)> plan_;
    std::vector<float> complex_;  ///< Real and imaginary parts, interleaved.
    std::vector<float> power_;
};

}  // namespace earful
