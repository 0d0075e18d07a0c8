#pragma once

#include <algorithm>
#include <span>

namespace earful {

/// The mean of the squares. Zero without samples.
inline float mean_power(std::span<const float> samples) {
    double total = 0;
    for (const double sample : samples) total += sample * sample;
    return static_cast<float>(total /
                              static_cast<double>(std::max<std::size_t>(1, samples.size())));
}

}  // namespace earful
