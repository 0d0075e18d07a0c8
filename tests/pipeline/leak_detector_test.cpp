#include "pipeline/live/leak_detector.h"

#include <cmath>
#include <numeric>

#include "helpers/catch.h"
#include "helpers/data.h"

namespace earful::test {
namespace {

constexpr std::size_t hop = 160;

/// As a microphone hears a loudspeaker: late, dull, and with echoes that die away over 0.3 s.
std::vector<float> through_room(std::span<const float> played, std::size_t delay, float gain) {
    std::vector<float> heard(played.size());
    const auto echoes = noise(30, 1, 0.25F);
    for (std::size_t echo = 0; echo < echoes.size(); ++echo) {
        const std::size_t late = delay + echo * 157;
        const float share = echo == 0 ? 1 : echoes[echo] * std::exp(-static_cast<float>(echo) / 7);
        const float* from = played.data();
        for (float *to = &heard[late], *end = &heard.back(); to != end; ++to)
            *to += gain * share * *from++;
    }
    std::partial_sum(heard.begin(), heard.end(), heard.begin(),
                     [](float last, float sample) { return (last + sample) / 2; });
    return heard;
}

/// Of the frames in which `audio` is loud, the share that is taken for a leak.
double leaked_share(const LeakDetector& detector, std::span<const float> audio) {
    const float peak = *std::max_element(audio.begin(), audio.end());
    double loud = 0;
    double leaked = 0;
    for (std::int64_t frame = 0; frame < detector.frames(); ++frame) {
        const auto samples = audio.subspan(static_cast<std::size_t>(frame) * hop, hop);
        if (*std::max_element(samples.begin(), samples.end()) < peak / 8) continue;
        ++loud;
        leaked += detector.is_leak(frame) ? 1 : 0;
    }
    return leaked / loud;
}

}  // namespace

TEST_CASE("a loudspeaker's sound is told from the voice of someone who talks over it", "[live]") {
    const auto folder = shared("data/speech/chapters");
    if (!folder) return;
    const auto played = read_audio(*folder / "1089-134686-0000.flac");
    auto voice = read_audio(*folder / "2961-960-0001.flac");
    const float gain = GENERATE(0.0F, 0.03F, 0.15F);
    const auto delay = GENERATE(as<std::size_t>{}, 300, 4000);
    CAPTURE(gain, delay);

    const auto leak = through_room(played, delay, gain);
    const auto judged = [&](std::span<const float> own) {
        auto heard = noise(played.size(), 2, 3e-4F);
        for (std::size_t i = 0; i < heard.size(); ++i)
            heard[i] += leak[i] + (i < own.size() ? own[i] : 0);
        auto detector = std::make_unique<LeakDetector>();
        for (std::size_t at = 0; at + hop <= heard.size(); at += hop) {
            detector->hear_microphone(std::span(heard).subspan(at, hop));
            detector->hear_system(std::span(played).subspan(at, hop));
        }
        return detector;
    };
    if (gain > 0) CHECK(leaked_share(*judged({}), leak) > 0.9);

    voice.resize(400 * hop);
    voice.insert(voice.begin(), 400 * hop, 0);
    voice.resize(played.size());
    CHECK(leaked_share(*judged(voice), voice) < 0.25);
}

}  // namespace earful::test
