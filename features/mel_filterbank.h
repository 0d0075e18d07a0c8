#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace earful {

/// Triangular filters over the power spectrum of 16 kHz audio. Immutable.
class MelFilterbank {
public:
    /// Kaldi's: 20 Hz to 8 kHz, straight on the mel axis, each peaking at 1.
    static MelFilterbank kaldi(std::size_t bins, std::size_t fft_size);
    /// Slaney's, as in librosa: 0 to 8 kHz, straight on the hertz axis, each of unit area.
    static MelFilterbank slaney(std::size_t bins, std::size_t fft_size);

    std::size_t bins() const { return filters_.size(); }
    void apply(std::span<const float> power, std::span<float> energies) const;

private:
    struct Filter {
        std::size_t first_bin = 0;
        std::vector<float> weights;
    };

    /// `axis` gives each FFT bin's place, in the unit of the three corners.
    void add_triangle(std::span<const double> axis, double left, double peak, double right,
                      double height);

    std::vector<Filter> filters_;
};

}  // namespace earful
