#include <earful/speech.h>

#include "conversions.h"
#include "pipeline/segments/search.h"

namespace earful::v1 {
namespace {

std::optional<Samples> length_of(std::optional<double> seconds, const char* what, double most) {
    return seconds ? std::optional(api::to_samples(*seconds, what, most)) : std::nullopt;
}

SegmentOptions inner_options(const SpeechOptions& options) {
    const float threshold = options.threshold.value_or(0);
    if (std::isnan(threshold) || threshold < 0 || threshold > 1)
        fail("a threshold of {} is no probability; give from 0 to 1", threshold);
    SegmentOptions inner{.preset = options.preset,
                         .threshold = options.threshold,
                         .shortest_speech = length_of(options.min_speech, "min_speech", 30),
                         .shortest_silence = length_of(options.min_silence, "min_silence", 60),
                         .pad_before = length_of(options.pad_before, "pad_before", 10),
                         .pad_after = length_of(options.pad_after, "pad_after", 10),
                         .longest = length_of(options.max_segment, "max_segment", 3600),
                         .gate = options.vad};
    check(inner);
    return inner;
}

}  // namespace

std::vector<Speech> find_speech(const std::string& path, const SpeechOptions& options,
                                const Progress& progress) {
    return api::guarded([&] {
        const SegmentOptions inner = inner_options(options);
        api::WarningRelay relay(options.warning);
        AudioReader audio(path, relay, Cancellation::never());
        Compute compute(Precision::int8, 1);
        const NamedDetector detector =
            load_detector_for(inner, compute, relay, Cancellation::never());
        SegmentSearch search(detector, inner, false, path, path);
        search_file(search, audio, compute.pool(),
                    [&](Samples done) { api::report(progress, done); });
        std::vector<Speech> found;
        for (const LabelledSegment& segment : search.result().segments)
            found.push_back({to_seconds(segment.time.start), to_seconds(segment.time.end)});
        return found;
    });
}

}  // namespace earful::v1
