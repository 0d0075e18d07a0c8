#pragma once

#include <algorithm>
#include <random>
#include <vector>

namespace earful::test {

/// Seeded probabilities: noisy runs of speech and silence, from one frame to `longest_run`.
inline std::vector<float> speech_pattern(unsigned seed, std::size_t frames,
                                         std::size_t longest_run) {
    std::mt19937 random(seed);
    std::uniform_real_distribution<float> jitter(0, 0.45F);
    std::vector<float> probabilities;
    for (bool speech = seed % 2 == 0; probabilities.size() < frames; speech = !speech) {
        const std::size_t limit = random() % 3 == 0 ? longest_run : 40;
        std::generate_n(std::back_inserter(probabilities), 1 + random() % limit,
                        [&] { return speech ? 1 - jitter(random) : jitter(random); });
    }
    probabilities.resize(frames);
    return probabilities;
}

}  // namespace earful::test
