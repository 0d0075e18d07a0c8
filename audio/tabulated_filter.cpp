#include "audio/tabulated_filter.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "support/clock.h"

namespace earful {
namespace {

/// Four vectors of four, which every CPU has.
constexpr std::size_t lanes = 16;
constexpr int longest_period = 441;

std::size_t length_for(int source_rate, int zero_crossings) {
    const auto reach = static_cast<std::size_t>(zero_crossings *
                                                std::max(source_rate, sample_rate) / sample_rate) +
                       1;
    return (2 * reach + lanes - 1) / lanes * lanes;
}

}  // namespace

bool TabulatedFilter::suits(int source_rate) {
    return source_rate / std::gcd(source_rate, sample_rate) <= longest_period;
}

TabulatedFilter::TabulatedFilter(int source_rate, int zero_crossings, const Original& original)
    : inputs_(source_rate / std::gcd(source_rate, sample_rate)),
      outputs_(sample_rate / std::gcd(source_rate, sample_rate)),
      length_(length_for(source_rate, zero_crossings)),
      taps_(static_cast<std::size_t>(outputs_) * length_) {
    // Impulses too far apart to meet, one at each place in the period.
    auto spacing = static_cast<std::int64_t>(length_);
    while (std::gcd(spacing, inputs_) != 1) ++spacing;
    std::vector<float> impulses(static_cast<std::size_t>((inputs_ + 2) * spacing));
    for (std::int64_t i = 1; i <= inputs_; ++i) impulses[static_cast<std::size_t>(i * spacing)] = 1;

    for (std::int64_t output = 0; const float response : original(impulses)) {
        const std::int64_t first = first_input(output);
        const std::int64_t impulse = (first + spacing - 1) / spacing;
        const auto tap = static_cast<std::size_t>(impulse * spacing - first);
        if (impulse >= 1 && impulse <= inputs_ && tap < length_)
            taps_[row_of(output) + tap] = response;
        ++output;
    }
}

std::int64_t TabulatedFilter::first_input(std::int64_t output) const {
    return output * inputs_ / outputs_ + 1 - static_cast<std::int64_t>(length_ / 2);
}

std::size_t TabulatedFilter::row_of(std::int64_t output) const {
    return static_cast<std::size_t>(output % outputs_) * length_;
}

float TabulatedFilter::apply(std::int64_t output, const float* inputs) const {
    using Four = float __attribute__((vector_size(16)));
    const float* taps = &taps_[row_of(output)];
    const auto product = [&](std::size_t at) {
        Four tap;
        Four sample;  // Neither is aligned.
        std::memcpy(&tap, taps + at, sizeof tap);
        std::memcpy(&sample, inputs + at, sizeof sample);
        return tap * sample;
    };
    Four a{};
    Four b{};
    Four c{};
    Four d{};
    for (std::size_t at = 0; at < length_; at += lanes) {
        a += product(at);
        b += product(at + 4);
        c += product(at + 8);
        d += product(at + 12);
    }
    const Four sum = (a + b) + (c + d);
    return (sum[0] + sum[1]) + (sum[2] + sum[3]);
}

}  // namespace earful
