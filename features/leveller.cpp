#include "features/leveller.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace earful {
namespace {

// Root mean squares over a block; full scale is 1.
constexpr float speech_level = 0.05F;
constexpr float room_level = 0.0005F;
constexpr float largest_gain = 200;

/// A peak holds for a syllable, and then falls by 40 dB a second.
constexpr std::size_t hold_blocks = 80;
constexpr float release = 0.977F;

}  // namespace

void Leveller::push(std::span<const float> samples, std::vector<float>& output) {
    output.clear();
    while (!samples.empty()) {
        const auto part = samples.first(std::min(samples.size(), block - held_.size()));
        held_.insert(held_.end(), part.begin(), part.end());
        samples = samples.subspan(part.size());
        if (held_.size() == block) level(output);
    }
}

void Leveller::finish(std::vector<float>& output) {
    output.clear();
    level(output);
}

void Leveller::level(std::vector<float>& output) {
    const float own =
        std::sqrt(std::inner_product(held_.begin(), held_.end(), held_.begin(), 0.0F) / block);
    // Digital silence says nothing of the noise that will follow it.
    levels_[blocks_++ % levels_.size()] = own > 0 ? own : 1;
    if (blocks_ - peak_at_ > hold_blocks)
        peak_ = std::max(peak_ * release, speech_level / largest_gain);
    if (own >= peak_) {
        peak_ = own;
        peak_at_ = blocks_;
    }
    const float floor =
        *std::min_element(levels_.begin(), levels_.begin() + std::min(blocks_, levels_.size()));
    const float wanted =
        std::max(1.0F, 1 / std::max({peak_ / speech_level, floor / room_level, 1 / largest_gain}));
    // Down at once, lest an onset be blown up; up over the block, lest the step be a click.
    const float from = std::min(gain_, wanted);
    for (float step = 0; const float sample : held_)
        output.push_back(sample * (from + (wanted - from) * ++step / block));
    gain_ = wanted;
    held_.clear();
}

}  // namespace earful
