#pragma once

#include <memory>
#include <vector>

#include "audio/audio_reader.h"
#include "audio/live/live_source.h"
#include "pipeline/segments/options.h"
#include "support/observer.h"

namespace earful {

/// Finds the segments of one source of 16 kHz audio, and tells its sinks as it goes. How the audio
/// is cut up never changes what is found.
class SegmentSearch {
public:
    /// `detector` must outlive this object. `source` and `name` go into the result.
    SegmentSearch(const NamedDetector& detector, const SegmentOptions& options, bool is_stream,
                  std::string source, std::string name);

    /// The sink must outlive the search.
    void add(FindingsSink& sink) { sinks_.push_back(&sink); }
    const Segmentation& result() const { return result_; }

    /// Touches no sink, so that it may run beside other work. `report` must follow, while `samples`
    /// lives.
    void analyse(std::span<const float> samples);
    void report();
    /// Afterwards the result is whole, with its segments in the order of their starts.
    void finish();

private:
    void segment(bool is_last);

    DetectorOptions wanted_;
    std::unique_ptr<SpeechDetector> detector_;
    std::vector<float> rows_;                             ///< The detector's latest.
    std::vector<std::unique_ptr<Segmenter>> segmenters_;  ///< One for each label.
    std::vector<FindingsSink*> sinks_;
    Findings findings_;
    Segmentation result_;
    Samples position_ = 0;
};

/// Searches to the file's end. With a thread to spare, decoding runs beside the detector.
void search_file(SegmentSearch& search, AudioReader& audio, ThreadPool& pool,
                 const ProgressSink& progress);

/// Searches audio as it arrives. A cancellation only ends the audio, and the search still finishes.
void search_stream(SegmentSearch& search, AudioReader& audio, const ProgressSink& progress);
/// The same for a device. Audio that it lost counts as silence. `spool` may be null.
void search_device(SegmentSearch& search, LiveSource& source, SourceSpool* spool,
                   Observer& observer, const Cancellation& stop);

}  // namespace earful
