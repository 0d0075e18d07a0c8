#include "audio/downmix.h"

#include <algorithm>
#include <cmath>

namespace earful {

void downmix(std::span<const float> interleaved, std::size_t channels, std::vector<float>& mono) {
    // Some float files hold samples at 16-bit scale. Past that, a power spectrum could overflow.
    constexpr float loudest = 32768.0F;
    const float share = 1.0F / static_cast<float>(channels);
    mono.resize(interleaved.size() / channels);
    for (std::size_t frame = 0; frame < mono.size(); ++frame) {
        float sum = 0;
        for (const float sample : interleaved.subspan(frame * channels, channels)) {
            sum += std::isfinite(sample) ? std::clamp(sample, -loudest, loudest) : 0.0F;
        }
        mono[frame] = sum * share;
    }
}

}  // namespace earful
