#include <random>

#include "helpers/catch.h"
#include "helpers/data.h"
#include "helpers/speech_pattern.h"
#include "pipeline/segments/envelope.h"
#include "pipeline/segments/limits.h"
#include "pipeline/segments/search.h"
#include "support/error.h"

namespace earful::test {
namespace {

using Frame = std::int64_t;
using Frames = std::vector<std::pair<Frame, Frame>>;

/// Also checks that segments are ordered and disjoint, and that `settled` keeps its promise.
std::vector<Interval> segment(const SegmentLimits& limits, const std::vector<float>& probabilities,
                              Samples duration, const std::vector<float>& certainties = {}) {
    const auto segmenter = make_segmenter(limits);
    std::vector<Interval> times;
    std::vector<SpeechSegment> closed;
    Samples promised = 0;
    bool is_sound = true;
    const auto take = [&](Samples heard) {
        for (const auto& [time, tail] : std::exchange(closed, {})) {
            is_sound = is_sound && promised <= time.start && time.end <= heard;
            promised = times.emplace_back(time).end;
        }
        promised = std::max(promised, segmenter->settled());
    };
    for (std::size_t t = 0; t < probabilities.size(); ++t) {
        segmenter->push_checked(probabilities[t], certainties.empty() ? 1 : certainties[t], closed);
        take(static_cast<Samples>(t + 1) * detector_hop);
    }
    segmenter->finish(duration, closed);
    take(duration);
    REQUIRE(is_sound);
    return times;
}

/// From runs of (frames, probability).
std::vector<float> runs_of(const std::vector<std::pair<std::size_t, float>>& runs) {
    std::vector<float> values;
    for (const auto& [count, value] : runs) values.insert(values.end(), count, value);
    return values;
}

Frames frames_of(const SegmentLimits& limits, const std::vector<float>& probabilities,
                 const std::vector<float>& certainties = {}) {
    Frames frames;
    for (const Interval time :
         segment(limits, probabilities, std::ssize(probabilities) * detector_hop, certainties))
        frames.emplace_back(time.start / detector_hop, time.end / detector_hop);
    return frames;
}

SegmentLimits random_limits(std::mt19937& random) {
    const auto length = [&] {
        return static_cast<Frame>(random() % (random() % 4 == 0 ? 400 : 25));
    };
    SegmentLimits limits{
        static_cast<float>(random() % 11) / 10, 0, 1 + length(), 1 + length(), length(), length()};
    if (random() % 4 != 0) {
        limits.longest = limits.pad_before + limits.shortest_speech +
                         std::max(limits.pad_after, limits.shortest_speech) +
                         static_cast<Frame>(random() % 3) * length();
    }
    check(limits);
    return limits;
}

/// The frames at the threshold, in runs that are long enough: the whole file's view of the rules.
std::vector<Frame> speech_frames(const SegmentLimits& limits,
                                 const std::vector<float>& probabilities) {
    std::vector<Frame> all;
    std::vector<Frame> run;
    const auto close = [&] {
        if (!run.empty() && run.back() + 1 - run.front() >= limits.shortest_speech)
            all.insert(all.end(), run.begin(), run.end());
        run.clear();
    };
    for (Frame t = 0; const float probability : probabilities) {
        if (!run.empty() && t - run.back() > limits.shortest_silence) close();
        if (probability >= limits.threshold) run.push_back(t);
        ++t;
    }
    close();
    return all;
}

}  // namespace

TEST_CASE("any probabilities and limits give segments that keep them, and lose no speech",
          "[segments]") {
    std::size_t total = 0;
    for (unsigned seed = 0; seed < 600; ++seed) {
        CAPTURE(seed);
        std::mt19937 random(seed);
        SegmentLimits limits = random_limits(random);
        const auto probabilities =
            speech_pattern(seed, random() % 2500, seed % 3 == 0 ? 1500 : 150);
        const bool checks_voices = seed % 4 == 3;
        if (checks_voices) limits.least_certainty = 0.9F;
        const Samples duration =
            std::ssize(probabilities) * detector_hop + 240 + static_cast<Samples>(random() % 160);
        const auto times = segment(limits, probabilities, duration,
                                   speech_pattern(seed + 1, probabilities.size(), 900));

        const auto speech = speech_frames(limits, probabilities);
        const auto first_from = [&](Samples position) {
            return std::ranges::lower_bound(speech, (position + detector_hop - 1) / detector_hop);
        };
        std::ptrdiff_t covered = 0;
        for (const Interval time : times) {
            const auto inside = first_from(time.end) - first_from(time.start);
            REQUIRE((inside > 0 && time.length() >= limits.shortest_speech * detector_hop &&
                     time.length() <= limits.longest.value_or(duration) * detector_hop));
            covered += inside;
        }
        REQUIRE((checks_voices || covered == std::ssize(speech)));
        total += times.size();
    }
    CHECK(total > 3000);
}

TEST_CASE("short speech goes, short pauses stay, and neighbours share a pause", "[segments]") {
    const auto values =
        runs_of({{50, 0}, {9, 1}, {50, 0}, {20, 1}, {19, 0}, {20, 1}, {30, 0}, {10, 1}, {99, 0}});
    CHECK(frames_of({0.5F, 0, 10, 20, 0, 0}, values) == Frames{{109, 168}, {198, 208}});
    CHECK(frames_of({0.5F, 0, 10, 20, 20, 40}, values) == Frames{{89, 188}, {188, 248}});
}

TEST_CASE("long speech is cut where it is least like speech", "[segments]") {
    const SegmentLimits limits{0.5F, 0, 10, 100, 5, 5, 1000};
    CHECK(frames_of(limits, runs_of({{400, 1}, {2, 0.6F}, {300, 1}, {2, 0.7F}, {600, 1}})) ==
          Frames{{0, 401}, {401, 1304}});
    CHECK(frames_of(limits, runs_of({{500, 1}, {60, 0}, {300, 1}, {1, 0}, {500, 1}})) ==
          Frames{{0, 505}, {555, 1361}});
    // Speech that just fits loses padding instead.
    CHECK(frames_of(limits, runs_of({{20, 0}, {993, 1}, {200, 0}})) == Frames{{15, 1015}});
}

TEST_CASE("a sound that is never surely a voice is no segment", "[segments]") {
    const auto values = runs_of({{200, 1}, {100, 0}, {300, 1}, {100, 0}, {20, 1}, {100, 0}});
    const auto certainties = runs_of({{90, 1}, {380, 0}, {110, 1}, {120, 0}, {120, 0.6F}});
    CHECK(frames_of({0.5F, 0.5F, 10, 20, 0, 0}, values, certainties) ==
          Frames{{300, 600}, {700, 720}});
    // A short word is not forgotten over a long pause inside its segment.
    CHECK(frames_of({0.5F, 0.5F, 10, 1000, 0, 0}, runs_of({{30, 1}, {800, 0}, {30, 1}})) ==
          Frames{{0, 860}});
}

TEST_CASE("a doubted word is kept if it soon follows a sure voice", "[segments]") {
    const auto values = runs_of({{200, 1}, {800, 0}, {40, 1}, {800, 0}, {40, 1}, {100, 0}});
    const auto certainties = runs_of({{200, 1}, {1780, 0}});
    CHECK(frames_of({0.5F, 0.5F, 10, 20, 0, 0}, values, certainties) ==
          Frames{{0, 200}, {1000, 1040}});
}

TEST_CASE("a search finds the same at any chunk size and lookahead", "[segments]") {
    Compute compute(Precision::int8, 1);
    Observer silent;
    const auto detector =
        load_detector(fixture("models/fsmn"), compute, silent, Cancellation::never());
    const auto audio = read_audio(fixture("clip.wav"));
    SegmentOptions options{.preset = "tight",
                           .shortest_speech = 0,
                           .shortest_silence = 0,
                           .longest = milliseconds(200)};
    options.lookahead = milliseconds(GENERATE(0, 30, 1600));
    std::size_t total = 0;
    for (const float threshold : {0.1F, 0.3F, 0.5F, 0.7F}) {
        options.threshold = threshold;
        const auto search = [&](std::size_t chunk, bool is_stream) {
            SegmentSearch one(detector, options, is_stream, "", "");
            in_chunks(audio, chunk, [&](std::span<const float> part) {
                one.analyse(part);
                one.report();
            });
            one.finish();
            return one.result().segments;
        };
        const auto whole = search(audio.size(), false);
        for (const std::size_t chunk : {1U, 161U, 4096U})
            CHECK((search(chunk, chunk == 161) == whole));
        total += whole.size();
    }
    CHECK(total > 3);
}

TEST_CASE("an envelope keeps a spike, and its place, however long the series", "[segments]") {
    Envelope envelope(1);
    for (int i = 0; i < 600'000; ++i) envelope.push(i == 123'456 ? 9.0F : 1.0F);
    CHECK(envelope.over(123'400, 123'500).greatest == 9);
    CHECK(envelope.over(0, 123'400).greatest == 1);
    CHECK(envelope.over(599'990, 700'000).mean == 1);
}

}  // namespace earful::test
