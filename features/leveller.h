#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

namespace earful {

/// Raises soft 16 kHz audio towards an ordinary level, for a gate that was trained on no other. It
/// never lowers audio, nor raises its noise above a quiet room's, so most recordings pass nearly as
/// they are. How the input is cut up never changes the output.
class Leveller {
public:
    /// Replaces `output` with what `samples` completes. Up to 5 ms is held back.
    void push(std::span<const float> samples, std::vector<float>& output);
    /// Replaces `output` with the rest.
    void finish(std::vector<float>& output);

private:
    static constexpr std::size_t block = 80;

    void level(std::vector<float>& output);

    std::vector<float> held_;
    std::array<float, 200> levels_{};  ///< Of the last second's blocks.
    std::size_t blocks_ = 0;
    float peak_ = 0;
    std::size_t peak_at_ = 0;
    float gain_ = 1;
};

}  // namespace earful
