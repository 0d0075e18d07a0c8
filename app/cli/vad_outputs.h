#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/cli/batch.h"
#include "pipeline/segments/cutting.h"
#include "pipeline/segments/segment_formats.h"
#include "pipeline/segments/segment_plot.h"
#include "support/platform/file.h"

// What `earful vad` makes of one source, besides the files of its formats.
namespace earful::cli {

/// The results of `AudioOutput`, as a job names them.
std::vector<std::string> audio_extensions(const AudioOutOptions& options);

/// Whatever the options.
std::vector<std::string> all_audio_extensions();

/// Whether each clip in the job's manifest is there.
bool has_all_clips(const JobRecord& job);

/// Prints a format to standard output: on a stream, each segment as it closes.
class Printer final : public FindingsSink {
public:
    /// `segmentation` is the search's own, and `heading` goes before it.
    Printer(const SegmentFormat& format, const Segmentation& segmentation, std::string heading,
            bool is_stream, Console& console);

    void take(const Findings& findings) override;
    void finish(const Segmentation& segmentation) override;

private:
    const SegmentFormat& format_;
    const Segmentation& segmentation_;
    std::string heading_;
    bool is_stream_;
    bool is_first_ = true;
    Console& console_;
};

/// A line for each frame, with a column for each label.
class ProbabilityFile final : public FindingsSink {
public:
    ProbabilityFile(const std::string& path, const Audience& audience, std::size_t labels)
        : draft_(path, audience), labels_(labels) {}

    void take(const Findings& findings) override;
    void finish(const Segmentation& /*segmentation*/) override { draft_.commit(); }

private:
    DraftFile draft_;
    std::size_t labels_;
};

class PlotFile final : public FindingsSink {
public:
    PlotFile(std::string path, Audience audience, std::vector<float> thresholds)
        : path_(std::move(path)), audience_(std::move(audience)), plot_(std::move(thresholds)) {}

    void take(const Findings& findings) override { plot_.take(findings); }
    void finish(const Segmentation& segmentation) override {
        write_file_atomically(path_, plot_.to_svg(segmentation), audience_);
    }

private:
    std::string path_;
    Audience audience_;
    SegmentPlot plot_;
};

/// Clips with their manifest, a trimmed recording, or both.
class AudioOutput final : public FindingsSink {
public:
    /// `duration` is what the source claims, if anything.
    AudioOutput(const AudioOutOptions& options, const SoundFormat& format,
                std::optional<Samples> duration, Delivery& delivery);

    /// To be filled with the source's own samples.
    SourceSpool& spool() { return spool_; }
    void take(const Findings& findings) override;
    void finish(const Segmentation& segmentation) override;

private:
    Container container_;
    Delivery& delivery_;
    SourceSpool spool_;
    std::optional<ClipCutter> cutter_;
    std::optional<SilenceTrimmer> trimmer_;
};

}  // namespace earful::cli
