#include <cmath>
#include <limits>

#include "audio/downmix.h"
#include "audio/resampler.h"
#include "helpers/catch.h"
#include "helpers/data.h"
#include "support/clock.h"

namespace earful::test {
namespace {

std::vector<float> resample(std::span<const float> input, int rate, std::size_t chunk) {
    Resampler resampler(rate);
    std::vector<float> output;
    in_chunks(input, chunk, [&](std::span<const float> part) { resampler.push(part, output); });
    resampler.finish(output);
    return output;
}

/// Without the filter's ringing at the two ends.
std::span<const float> middle(const std::vector<float>& samples) {
    return std::span(samples).subspan(200, samples.size() - 400);
}

}  // namespace

TEST_CASE("resampling keeps a tone's pitch, phase and length", "[audio]") {
    const int rate = GENERATE(8000, 11025, 16000, 22050, 44100, 48000, 192000);
    CAPTURE(rate);
    const auto output = resample(tone(1000, rate, static_cast<std::size_t>(rate)), rate, 4096);
    REQUIRE(output.size() == sample_rate);
    CHECK(largest_difference(middle(output), middle(tone(1000, sample_rate, sample_rate))) < 1e-3);
}

TEST_CASE("resampling removes what would alias", "[audio]") {
    const auto output = resample(tone(10000, 48000, 24000), 48000, 4096);
    CHECK(largest_difference(middle(output), middle(std::vector<float>(8000))) < 1e-4);
}

TEST_CASE("resampled audio does not depend on chunk size", "[audio]") {
    const int rate = GENERATE(8000, 44100);
    const auto chunk = GENERATE(as<std::size_t>{}, 1, 441, 1000);
    CAPTURE(rate, chunk);
    const auto input = noise(20001, 1, 0.1F);
    CHECK(largest_difference(resample(input, rate, chunk), resample(input, rate, input.size())) ==
          0);
}

TEST_CASE("an absurd sample rate is refused", "[audio]") {
    CHECK_THROWS_WITH(Resampler(1), mentions("1 Hz"));
}

TEST_CASE("downmixing keeps two voices whole, however it is cut, and silences what is not a number",
          "[audio]") {
    const auto left = tone(300, 8000, 8003);
    const auto right = tone(500, 8000, 8003);
    std::vector<float> stereo;
    std::vector<float> both;
    for (std::size_t i = 0; i < left.size(); ++i) {
        stereo.insert(stereo.end(), {left[i], right[i]});
        both.push_back(left[i] + right[i]);
    }
    stereo[0] = std::nanf("");
    stereo[1] = std::numeric_limits<float>::infinity();
    const auto mixed = [&](std::size_t frames) {
        Downmixer mixer(2, 8000);
        std::vector<float> all;
        std::vector<float> mono;
        in_chunks(stereo, 2 * frames, [&](auto part) {
            mixer.push(part, mono);
            all.insert(all.end(), mono.begin(), mono.end());
        });
        mixer.finish(mono);
        all.insert(all.end(), mono.begin(), mono.end());
        return all;
    };
    CHECK(largest_difference(mixed(7), both) < 1e-3);
    CHECK(mixed(7) == mixed(1000));
}

TEST_CASE("the tabulated filter gives libsamplerate's own output", "[audio]") {
    const int rate = GENERATE(1000, 8000, 11025, 22050, 44100, 48000, 88200, 192000);
    CAPTURE(rate);
    const auto input = noise(static_cast<std::size_t>(rate / 2), 1);
    const auto resampled = [&](Resampler::Method method) {
        std::vector<float> output;
        Resampler resampler(rate, method);
        in_chunks(input, 333, [&](std::span<const float> part) { resampler.push(part, output); });
        resampler.finish(output);
        return output;
    };
    CHECK(largest_difference(resampled(Resampler::Method::tabulated),
                             resampled(Resampler::Method::direct)) < 1e-5);
}

}  // namespace earful::test
