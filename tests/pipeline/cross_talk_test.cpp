#include "pipeline/files/cross_talk.h"

#include <numeric>

#include "helpers/catch.h"
#include "helpers/data.h"

namespace earful::test {
namespace {

using Pair = std::array<std::vector<float>, 2>;

constexpr Samples turn = 10 * second;

/// A faint hiss, with a sentence from `start` on.
std::vector<float> side_of_call(Samples start, unsigned seed) {
    static const auto speech = read_audio(fixture("../../assets/sample.flac"));
    auto side = noise(2 * turn, seed, 1e-4F);
    std::ranges::transform(speech, std::span(side).subspan(static_cast<std::size_t>(start)),
                           side.begin() + start, std::plus());
    return side;
}

Pair with_leaks(const Pair& sides, float gain, Samples delay) {
    Pair mixed = sides;
    for (std::size_t lane = 0; lane < 2; ++lane) {
        for (Samples i = delay; i < 2 * turn; ++i)
            mixed.at(lane).begin()[i] += gain * sides.at(1 - lane).begin()[i - delay];
    }
    return mixed;
}

Pair without_cross_talk(const Pair& lanes, std::size_t chunk) {
    CrossTalk cross_talk(2);
    Pair output;
    for (std::size_t at = 0; at < lanes[0].size(); at += chunk) {
        const std::size_t count = std::min(chunk, lanes[0].size() - at);
        for (std::size_t lane = 0; lane < 2; ++lane)
            cross_talk.push(lane, std::span(lanes.at(lane)).subspan(at, count));
        cross_talk.settle(at + count == lanes[0].size());
        for (std::size_t lane = 0; lane < 2; ++lane)
            std::ranges::copy(cross_talk.output(lane), std::back_inserter(output.at(lane)));
    }
    return output;
}

double energy_in(const std::vector<float>& samples, Interval time) {
    const auto first = samples.begin() + time.start;
    return std::inner_product(first, first + time.length(), first, 0.0);
}

}  // namespace

TEST_CASE("a faint or late copy of the other side goes, and each side's own stays",
          "[cross-talk]") {
    const float gain = GENERATE(0.3F, 0.056F, 0.01F);
    const Samples delay = GENERATE(milliseconds(3), milliseconds(150), milliseconds(400));
    CAPTURE(gain, delay);
    const Pair mixed = with_leaks({side_of_call(0, 1), side_of_call(turn, 2)}, gain, delay);
    const Pair output = without_cross_talk(mixed, 4096);
    const std::array<Interval, 2> turns{{{0, turn}, {turn, 2 * turn}}};
    for (std::size_t lane = 0; lane < 2; ++lane) {
        REQUIRE(output.at(lane).size() == mixed.at(lane).size());
        const auto kept = [&](Interval time) {
            return energy_in(output.at(lane), time) / energy_in(mixed.at(lane), time);
        };
        CHECK(kept(turns.at(lane)) > 0.99);
        CHECK(kept(turns.at(1 - lane)) < 0.01);
    }
    CHECK((without_cross_talk(mixed, 333) == output));
}

TEST_CASE("of two lanes with the same sound, one stays whole", "[cross-talk]") {
    const float gain = GENERATE(1.0F, 0.9F, 0.6F, 0.5F, 1.2F, 1.5F, 2.0F);
    const Samples delay = GENERATE(0, milliseconds(4), milliseconds(30));
    CAPTURE(gain, delay);
    Pair lanes{side_of_call(0, 1), noise(2 * turn, 2, 1e-4F)};
    lanes[1] = with_leaks(lanes, gain, delay)[1];
    const Pair output = without_cross_talk(lanes, 4096);
    const auto kept = [&](std::size_t lane) {
        return energy_in(output.at(lane), {0, turn}) / energy_in(lanes.at(lane), {0, turn});
    };
    CHECK(std::max(kept(0), kept(1)) > 0.99);
    CHECK(std::min(kept(0), kept(1)) < 0.05);
}

TEST_CASE("soft speech under the other side's is no copy", "[cross-talk]") {
    Pair sides{side_of_call(0, 1), side_of_call(milliseconds(1700), 2)};
    for (float& sample : sides[1]) sample *= 0.02F;
    CHECK((without_cross_talk(sides, 4096) == sides));
}

}  // namespace earful::test
