// The part of data.h that needs no library.
#include <cmath>
#include <limits>
#include <numbers>
#include <random>

#include "helpers/data.h"

namespace earful::test {

std::vector<float> noise(std::size_t count, unsigned seed, float deviation) {
    std::mt19937 random(seed);
    std::normal_distribution<float> normal(0, deviation);
    std::vector<float> values(count);
    for (float& value : values) value = normal(random);
    return values;
}

std::vector<float> tone(double hertz, int rate, std::size_t count, float amplitude) {
    std::vector<float> samples(count);
    for (std::size_t n = 0; n < count; ++n) {
        const double turns = hertz * static_cast<double>(n) / rate;
        samples[n] = amplitude * static_cast<float>(std::sin(2 * std::numbers::pi * turns));
    }
    return samples;
}

float largest_difference(std::span<const float> a, std::span<const float> b) {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    if (a.size() != b.size()) return infinity;
    float largest = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        if (std::isnan(a[i] - b[i])) return infinity;
        largest = std::max(largest, std::abs(a[i] - b[i]));
    }
    return largest;
}

float relative_error(std::span<const float> actual, std::span<const float> expected) {
    return largest_difference(actual, expected) /
           largest_difference(expected, std::vector<float>(expected.size()));
}

}  // namespace earful::test
