#include "pipeline/gate/segmenter.h"

#include <numeric>

#include "helpers/catch.h"
#include "helpers/speech_pattern.h"
#include "models/speech_detector.h"

namespace earful::test {
namespace {

using Frame = std::ptrdiff_t;

/// The offline rules as passes over the whole recording.
std::vector<Interval> whole_file_segments(const std::vector<float>& probabilities,
                                          const SegmentRules& rules) {
    const Frame frames = std::ssize(probabilities);
    const auto at = probabilities.begin();
    std::vector<char> marks(probabilities.size());
    const auto speech = marks.begin();
    bool open = false;
    for (Frame t = 0, run = 0; t < frames; ++t) {
        const Frame first = std::max<Frame>(0, t + 1 - rules.smoothing);
        const double mean =
            std::accumulate(at + first, at + t + 1, 0.0) / static_cast<double>(t + 1 - first);
        run = (mean >= rules.threshold) != open ? run + 1 : 0;
        if (run > (open ? rules.shortest_silence : rules.shortest_speech)) {
            open = !open;
            if (open)
                std::fill(speech + std::max<Frame>(0, t + 1 - run - rules.smoothing), speech + t,
                          1);
            run = 0;
        }
        speech[t] = open ? 1 : 0;
    }
    std::vector<Interval> segments;
    for (Frame start = 0; (start = std::find(speech + start, marks.end(), 1) - speech) < frames;) {
        Frame end = std::find(speech + start, marks.end(), 0) - speech;
        if (end - start > rules.longest_speech) {
            end = std::min_element(at + start + rules.longest_speech / 2,
                                   at + start + rules.longest_speech) -
                  at;
            speech[end] = 0;
        }
        segments.push_back({start * detector_hop, end * detector_hop});
        start = end;
    }
    return segments;
}

/// Also checks that segments are ordered and that `settled` keeps its promise.
std::vector<Interval> streamed_segments(Segmenter& segmenter,
                                        const std::vector<float>& probabilities) {
    std::vector<Interval> times;
    Samples promised = 0;
    const auto take = [&](const std::vector<SpeechSegment>& segments) {
        for (const SpeechSegment& segment : segments) {
            REQUIRE(segment.time.start >= promised);
            REQUIRE(segment.time.length() > 0);
            REQUIRE(segment.voiced().length() >= 0);
            promised = segment.time.end;
            times.push_back(segment.time);
        }
        promised = std::max(promised, segmenter.settled());
    };
    std::vector<SpeechSegment> segments;
    for (const float probability : probabilities) {
        segmenter.push(probability, segments);
        take(std::exchange(segments, {}));
    }
    segmenter.finish(std::ssize(probabilities) * detector_hop, segments);
    take(segments);
    return times;
}

}  // namespace

TEST_CASE("streamed offline rules equal the same rules over the whole file", "[segmenter]") {
    SegmentRules rules = offline_rules;
    rules.longest_speech = GENERATE(16, 100, 2000);
    std::size_t total = 0;
    for (unsigned seed = 0; seed < 60; ++seed) {
        CAPTURE(rules.longest_speech, seed);
        const auto probabilities = speech_pattern(seed, 3000, seed % 3 == 0 ? 2600 : 300);
        const auto streamed = streamed_segments(*make_offline_segmenter(rules), probabilities);
        REQUIRE((streamed == whole_file_segments(probabilities, rules)));
        total += streamed.size();
    }
    CHECK(total > 200);
}

TEST_CASE("streaming rules bound a segment's length", "[segmenter]") {
    SegmentRules rules = streaming_rules;
    rules.longest_speech = 100;
    const Frame longest = rules.longest_speech + rules.smoothing + rules.shortest_silence;
    for (unsigned seed = 0; seed < 40; ++seed) {
        const auto segments =
            streamed_segments(*make_streaming_segmenter(rules), speech_pattern(seed, 3000, 400));
        REQUIRE_FALSE(segments.empty());
        for (const Interval time : segments) REQUIRE(time.length() <= longest * detector_hop);
    }
}

}  // namespace earful::test
