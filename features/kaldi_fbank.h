#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "features/framer.h"
#include "features/mel_filterbank.h"
#include "features/power_spectrum.h"

namespace earful {

/// Kaldi's log filterbank at its defaults, without dither: 25 ms Povey windows every 10 ms.
/// How the input is cut up never changes the output. One thread at a time.
class KaldiFbank {
public:
    static constexpr std::size_t bins = 80;
    static constexpr std::size_t frame_length = 400;
    static constexpr std::size_t hop = 160;

    KaldiFbank();

    /// Appends `bins` values to `frames` for each frame that `samples` (full scale 1) completes.
    void push(std::span<const float> samples, std::vector<float>& frames);
    /// One frame by itself, for callers that share frames among threads.
    void analyse(std::span<const float> frame, std::span<float> output);

private:
    Framer framer_;
    PowerSpectrum spectrum_;
    MelFilterbank filters_;
    std::vector<float> window_;
    std::vector<float> padded_;
};

}  // namespace earful
