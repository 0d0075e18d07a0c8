#include <numeric>

#include "helpers/catch.h"
#include "helpers/speech_pattern.h"
#include "models/speech_detector.h"
#include "pipeline/files/window_packer.h"

namespace earful::test {
namespace {

struct Packed {
    std::vector<SpeechSegment> segments;
    std::vector<Window> windows;
};

/// Each sample's value is its position, so a window shows where its audio came from.
std::vector<float> ramp(Interval time) {
    std::vector<float> samples(static_cast<std::size_t>(time.length()));
    std::iota(samples.begin(), samples.end(), static_cast<float>(time.start));
    return samples;
}

Packed pack(const std::vector<float>& probabilities, Samples length, std::size_t frames_per_push) {
    const WindowLimits limits = WindowLimits::full(length);
    WindowPacker packer(limits);
    SegmentRules rules = offline_rules;
    rules.longest_speech = limits.longest_segment / detector_hop;
    const auto segmenter = make_offline_segmenter(rules);
    Packed packed;
    std::vector<SpeechSegment> closed;
    Samples pushed = 0;
    const auto keep = [&](const std::vector<Window>& windows) {
        packed.windows.insert(packed.windows.end(), windows.begin(), windows.end());
        packed.segments.insert(packed.segments.end(), closed.begin(), closed.end());
        closed.clear();
    };
    for (std::size_t t = 1; t <= probabilities.size(); ++t) {
        const auto now = static_cast<Samples>(t) * detector_hop;
        segmenter->push(probabilities[t - 1], closed);
        if (t == probabilities.size()) segmenter->finish(now, closed);
        if (t % frames_per_push != 0 && t < probabilities.size()) continue;
        keep(packer.push(ramp({std::exchange(pushed, now), now}), closed, segmenter->settled()));
    }
    keep(packer.finish());
    return packed;
}

Window two_pieces_a_minute_apart() {
    Window window;
    for (const Samples start : {milliseconds(0), milliseconds(60000)}) {
        const Interval source{start, start + milliseconds(4000)};
        window.append({source, {source.start + milliseconds(500), source.end - milliseconds(500)}},
                      ramp(source));
    }
    return window;
}

Interval between(Samples start_ms, Samples end_ms) {
    return {milliseconds(start_ms), milliseconds(end_ms)};
}

}  // namespace

TEST_CASE("windows hold all the speech once, in order, however it arrives", "[windows]") {
    const Samples length = GENERATE(milliseconds(2000), milliseconds(30000));
    for (unsigned seed = 0; seed < 6; ++seed) {
        CAPTURE(length, seed);
        const auto probabilities = speech_pattern(seed, 9000, seed < 3 ? 300 : 3500);
        const auto [segments, windows] = pack(probabilities, length, 1);
        std::size_t seen = 0;
        Samples position = 0;
        for (const Window& window : windows) {
            REQUIRE(window.length() <= length);
            std::vector<float> expected;
            for (const auto& [source, speech, masked] : window.pieces()) {
                REQUIRE(speech == segments.at(seen++).voiced());
                REQUIRE((position <= source.start && source.start <= speech.start));
                REQUIRE(speech.end <= source.end);
                position = source.end;
                const auto audio = ramp(source);
                expected.insert(expected.end(), audio.begin(), audio.end());
            }
            REQUIRE(std::equal(expected.begin(), expected.end(), window.audio().begin(),
                               window.audio().end()));
        }
        REQUIRE(seen == segments.size());

        const auto coarse = pack(probabilities, length, 777).windows;
        REQUIRE(std::equal(windows.begin(), windows.end(), coarse.begin(), coarse.end(),
                           [](const Window& a, const Window& b) {
                               return a.length() == b.length() && a.audio()[0] == b.audio()[0];
                           }));
    }
}

TEST_CASE("a window ends at a sentence's pause rather than at a later breath", "[windows]") {
    std::vector<float> probabilities;
    for (const std::size_t pause : {30U, 30U, 30U, 90U, 30U, 30U, 30U}) {
        probabilities.insert(probabilities.end(), 520, 1.0F);
        probabilities.insert(probabilities.end(), pause, 0.0F);
    }
    const auto windows = pack(probabilities, milliseconds(30000), 10).windows;
    REQUIRE(windows.size() == 2);
    CHECK(windows[0].pieces().size() == 4);
}

TEST_CASE("a phrase's times go back to the source's clock, without silence", "[windows]") {
    const Window window = two_pieces_a_minute_apart();
    CHECK(window.to_source(between(1000, 2000)) == between(1000, 2000));
    CHECK(window.to_source(between(0, 4200)) == between(500, 3500));
    CHECK(window.to_source(between(3800, 8000)) == between(60500, 63500));
    CHECK(window.to_source(between(2000, 6000)) == between(2000, 62000));
    // A little error in the recogniser's times does not stretch a phrase over the minute.
    CHECK(window.to_source(between(3300, 8000)) == between(60500, 63500));
    CHECK(window.to_source(between(0, 4700)) == between(500, 3500));
    CHECK(window.to_source(between(8000, 8000)) == between(63980, 64000));
}

TEST_CASE("a part of a window keeps its place on the source's clock", "[windows]") {
    const Window part = two_pieces_a_minute_apart().part({1, 2});
    CHECK(part.audio().front() == milliseconds(60000));
    CHECK(part.speech_length() == milliseconds(3000));
    CHECK(part.to_source(between(1000, 2000)) == between(61000, 62000));
}

}  // namespace earful::test
