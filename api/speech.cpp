#include <earful/speech.h>

#include "call.h"
#include "pipeline/segments/search.h"

namespace earful::v1 {
namespace {

std::optional<Samples> length_of(std::optional<double> seconds, const char* what, double most) {
    return seconds ? std::optional(api::to_samples(*seconds, what, most)) : std::nullopt;
}

SegmentOptions inner_options(const SpeechOptions& options) {
    const float threshold = options.threshold.value_or(0);
    if (std::isnan(threshold) || threshold < 0 || threshold > 1)
        fail<UsageError>("a threshold of {} is no probability; give from 0 to 1", threshold);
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
    return find_speech(Audio{Audio::Path{path}}, options, Watch{progress});
}

std::vector<Speech> find_speech(const Audio& audio, const SpeechOptions& options,
                                const Watch& watch) {
    return api::guarded([&] {
        const SegmentOptions inner = inner_options(options);
        if (audio.split_channels)
            fail<UsageError>("speech is found in the mix of the channels; do not split them");
        api::Call call(watch, options.warning);
        const auto reader = call.open_whole(audio);
        Compute compute(Precision::int8, 1);
        const NamedDetector detector = load_detector_for(inner, compute, call, call.cancellation());
        SegmentSearch search(detector, inner, false, reader->source(), reader->source());
        search_file(search, *reader, compute.pool(), [&](Samples done) { call.report(done); });
        std::vector<Speech> found;
        for (const LabelledSegment& segment : search.result().segments)
            found.push_back({to_seconds(segment.time.start), to_seconds(segment.time.end)});
        return found;
    });
}

}  // namespace earful::v1
