#include "audio/channel_likeness.h"

#include <numeric>

#include "audio/audio_reader.h"

namespace earful {
namespace {

constexpr Samples likeness_block = milliseconds(250);

bool are_distinct(const std::vector<float>& a, const std::vector<float>& b) {
    // However loud the other is: whoever has the file can play one channel alone.
    constexpr double faintest_power = 1e-7;  // -70 dB.
    constexpr double most_correlation = 0.7;
    const auto product = [](const auto& x, const auto& y) {
        return std::inner_product(x.begin(), x.begin() + likeness_block, y.begin(), 0.0) /
               likeness_block;
    };
    const double aa = product(a, a);
    const double bb = product(b, b);
    return std::min(aa, bb) > faintest_power &&
           std::abs(product(a, b)) < most_correlation * std::sqrt(aa * bb);
}

bool any_distinct(std::span<const std::vector<float>> lanes) {
    for (; lanes.size() > 1; lanes = lanes.subspan(1)) {
        if (std::ranges::any_of(lanes.subspan(1),
                                [&](const auto& other) { return are_distinct(lanes[0], other); }))
            return true;
    }
    return false;
}

}  // namespace

bool has_distinct_channels(const std::string& path, const std::string& track,
                           const Cancellation& cancellation) {
    const std::size_t channels =
        AudioReader(path, Observer::nobody(), cancellation, {.track = track})
            .source_format()
            .channels;
    if (channels < 2 || channels > AudioReader::most_lanes) return false;
    AudioReader audio(path, Observer::nobody(), cancellation, {.track = track}, Channels::split);
    std::vector<std::vector<float>> lanes(channels);
    while (!audio.read().empty()) {
        for (std::size_t index = 0; index < channels; ++index)
            std::ranges::copy(audio.lane(index), std::back_inserter(lanes[index]));
        while (std::ssize(lanes.front()) >= likeness_block) {
            if (any_distinct(lanes)) return true;
            for (auto& lane : lanes) lane.erase(lane.begin(), lane.begin() + likeness_block);
        }
    }
    return false;
}

}  // namespace earful
