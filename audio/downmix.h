#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace earful {

/// Mixes channels so that a voice comes out as it would from a mono recording: whether it is in one
/// channel or all, and even if some are wired in opposite phase. How the input is cut up never
/// changes the output.
///
/// A sample that is not a finite number counts as silence, so it cannot poison later stages.
class Downmixer {
public:
    /// With `only`, that channel is taken as it is.
    Downmixer(std::size_t channels, int rate, std::optional<std::size_t> only = std::nullopt);

    std::size_t channels() const { return signs_.size(); }
    /// Replaces `mono` with what `interleaved` completes. Up to 10 ms is held back.
    void push(std::span<const float> interleaved, std::vector<float>& mono);
    /// Replaces `mono` with the rest.
    void finish(std::vector<float>& mono);

private:
    void mix(std::span<const float> block, std::vector<float>& mono);

    std::optional<std::size_t> only_;
    std::size_t block_size_;  ///< In samples.
    std::vector<float> held_;
    std::vector<float> signs_;
    // Sums of products over the last few seconds.
    std::vector<double> energies_;
    std::vector<double> agreements_;        ///< Of each channel with the sum of those before it.
    std::vector<double> partial_energies_;  ///< Of that sum.
    double mixed_energy_ = 0;
};

}  // namespace earful
