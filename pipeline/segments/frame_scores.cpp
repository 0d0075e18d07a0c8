#include "pipeline/segments/frame_scores.h"

#include "pipeline/segments/search.h"

namespace earful {

class FrameScores::Collector final : public FindingsSink {
public:
    Collector(FrameScores& scores, const AudioSink& sink) : scores_(scores), sink_(sink) {}

    void take(const Findings& findings) override {
        sink_(findings.audio);
        std::ranges::copy(findings.probabilities, std::back_inserter(scores_.probabilities_));
        std::ranges::copy(findings.certainties, std::back_inserter(scores_.certainties_));
    }
    void finish(const Segmentation& found) override {
        scores_.blank_ = {found.source, found.name, found.gate, found.labels, found.duration};
    }

private:
    FrameScores& scores_;
    const AudioSink& sink_;
};

FrameScores::FrameScores(const std::filesystem::path& file, Observer& observer,
                         const Cancellation& cancellation, const AudioSink& sink) {
    AudioReader audio(file, observer, cancellation);
    const SegmentOptions options;
    detector_ = load_detector_for(options, compute_, observer, cancellation);
    SegmentSearch search(detector_, options, false, file.string(), file.stem().string());
    Collector collector(*this, sink);
    search.add(collector);
    search_file(search, audio, compute_.pool(), [](Samples) {});
}

Segmentation FrameScores::segments_for(const SegmentOptions& options) const {
    check(options);
    const auto segmenter = make_segmenter(options, Label::speech, *detector_.model);
    std::vector<SpeechSegment> found;
    for (std::size_t frame = 0; frame < probabilities_.size(); ++frame) {
        segmenter->push_checked(probabilities_[frame],
                                certainties_.empty() ? 1 : certainties_[frame], found);
    }
    segmenter->finish(blank_.duration.value_or(0), found);
    Segmentation result = blank_;
    result.doubted = segmenter->doubted();
    for (const SpeechSegment& one : found) result.segments.push_back({one.time, Label::speech});
    return result;
}

}  // namespace earful
