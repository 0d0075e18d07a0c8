#include "pipeline/segments/search.h"

#include <algorithm>
#include <thread>

namespace earful {
namespace {

constexpr Samples file_chunk = static_cast<Samples>(DetectorOptions{}.block_frames) * detector_hop;
constexpr auto device_poll = std::chrono::milliseconds(10);

void read_chunk(AudioReader& audio, std::vector<float>& chunk) {
    chunk.clear();
    // Chunks end near the detector's blocks, so that each has about the same work.
    for (const Samples end = (audio.position() / file_chunk + 1) * file_chunk;
         audio.position() < end;) {
        const auto samples = audio.read();
        if (samples.empty()) return;
        chunk.insert(chunk.end(), samples.begin(), samples.end());
    }
}

}  // namespace

SegmentSearch::SegmentSearch(const NamedDetector& detector, const SegmentOptions& options,
                             bool is_stream, std::string source, std::string name)
    : wanted_(detector_options(options, *detector.model, is_stream)),
      detector_(detector.model->open(wanted_)),
      result_{std::move(source), std::move(name), detector.name} {
    if (options.events) result_.labels = all_labels;
    for (const Label label : result_.labels)
        segmenters_.push_back(make_segmenter(options, label, *detector.model));
}

void SegmentSearch::analyse(std::span<const float> samples) {
    position_ += std::ssize(samples);
    findings_.audio = samples;
    detector_->push(samples, rows_);
    segment(false);
}

void SegmentSearch::segment(bool is_last) {
    findings_.probabilities.clear();
    findings_.certainties.clear();
    findings_.segments.clear();
    std::vector<SpeechSegment> closed;
    const auto take = [&](std::size_t label) {
        for (const SpeechSegment& one : closed)
            findings_.segments.push_back({one.time, all_labels.at(label)});
        closed.clear();
    };
    for (std::size_t at = 0; at < rows_.size();
         at += wanted_.classes + (wanted_.checks_voices ? 1 : 0)) {
        const float certainty =
            wanted_.checks_voices ? findings_.certainties.emplace_back(rows_[at + wanted_.classes])
                                  : 1;
        for (std::size_t label = 0; label < wanted_.classes; ++label) {
            segmenters_[label]->push_checked(
                findings_.probabilities.emplace_back(rows_[at + label]), certainty, closed);
            take(label);
        }
    }
    rows_.clear();
    for (std::size_t label = 0; is_last && label < segmenters_.size(); ++label) {
        segmenters_[label]->finish(position_, closed);
        take(label);
    }
    findings_.settled = is_last ? position_ : segmenters_.front()->settled();
}

void SegmentSearch::report() {
    result_.segments.insert(result_.segments.end(), findings_.segments.begin(),
                            findings_.segments.end());
    for (FindingsSink* sink : sinks_) sink->take(findings_);
}

void SegmentSearch::finish() {
    findings_ = {};
    detector_->finish(rows_);
    segment(true);
    report();
    result_.duration = position_;
    result_.doubted = segmenters_.front()->doubted();
    std::ranges::sort(result_.segments, {}, [](const LabelledSegment& one) {
        return std::pair(one.time.start, one.label);
    });
    for (FindingsSink* sink : sinks_) sink->finish(result_);
}

void search_file(SegmentSearch& search, AudioReader& audio, ThreadPool& pool,
                 const ProgressSink& progress) {
    // Without resampling there is little to read, and the detector has more use for the threads.
    const bool overlaps = audio.source_format().rate != sample_rate;
    std::vector<float> chunk;
    std::vector<float> next;
    for (read_chunk(audio, chunk); !chunk.empty(); chunk.swap(next)) {
        const auto step = [&](std::size_t index) {
            index == 0 ? read_chunk(audio, next) : search.analyse(chunk);
        };
        if (overlaps) {
            pool.for_each(2, step);
        } else {
            step(0);
            step(1);
        }
        search.report();
        progress(audio.position());
    }
    search.finish();
}

void search_stream(SegmentSearch& search, AudioReader& audio, const ProgressSink& progress) {
    const auto read = [&] {
        try {
            return audio.read();
        } catch (const Cancelled&) {
            return std::span<const float>();
        }
    };
    for (auto samples = read(); !samples.empty(); samples = read()) {
        search.analyse(samples);
        search.report();
        progress(audio.position());
    }
    search.finish();
}

void search_device(SegmentSearch& search, LiveSource& source, SourceSpool* spool,
                   Observer& observer, const Cancellation& stop) {
    const auto hear = [&](std::span<const float> samples) {
        if (spool != nullptr) spool->append(std::vector<double>(samples.begin(), samples.end()));
        search.analyse(samples);
        search.report();
    };
    while (!source.mailbox().ended()) {
        if (stop.requested()) source.stop();
        for (const Mailbox::Item& item : source.mailbox().take(Mailbox::capacity)) {
            if (const auto* samples = std::get_if<std::vector<float>>(&item)) hear(*samples);
            if (const auto* hole = std::get_if<Hole>(&item)) as_silence(*hole, hear);
            if (const auto* notice = std::get_if<Notice>(&item)) observer.warning(notice->text);
        }
        std::this_thread::sleep_for(device_poll);
    }
    search.finish();
    if (const auto failure = source.mailbox().failure()) std::rethrow_exception(failure);
}

}  // namespace earful
