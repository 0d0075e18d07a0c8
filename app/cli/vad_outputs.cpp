#include "app/cli/vad_outputs.h"

#include "app/cli/clip_output.h"

namespace earful::cli {
namespace {

constexpr const char* manifest_extension = "clips/manifest.csv";

std::string trimmed_extension(Container container) {
    return fmt::format("trimmed.{}", extension_of(container));
}

}  // namespace

std::vector<std::string> audio_extensions(const AudioOutOptions& options) {
    std::vector<std::string> extensions;
    if (options.clips) extensions.emplace_back(manifest_extension);
    if (options.trim) extensions.push_back(trimmed_extension(options.container));
    return extensions;
}

std::vector<std::string> all_audio_extensions() {
    return {manifest_extension, trimmed_extension(Container::wav),
            trimmed_extension(Container::flac)};
}

bool has_all_clips(const JobRecord& job) {
    return has_listed_clips(job, manifest_extension);
}

Printer::Printer(const SegmentFormat& format, const Segmentation& segmentation, std::string heading,
                 bool is_stream, Console& console)
    : format_(format),
      segmentation_(segmentation),
      heading_(std::move(heading)),
      is_stream_(is_stream),
      console_(console) {
    if (is_stream_) console_.result(heading_ + format_.open(segmentation_));
}

void Printer::take(const Findings& findings) {
    if (!is_stream_) return;
    for (const LabelledSegment& segment : findings.segments)
        console_.result(format_.row(segmentation_, segment, std::exchange(is_first_, false)));
}

void Printer::finish(const Segmentation& segmentation) {
    console_.result(is_stream_ ? format_.close(segmentation, true)
                               : heading_ + format_.body(segmentation));
}

void ProbabilityFile::take(const Findings& findings) {
    std::string text;
    for (std::size_t count = 0; const float probability : findings.probabilities)
        text += fmt::format("{:.6f}{}", probability, ++count % labels_ == 0 ? '\n' : '\t');
    draft_.write(text);
}

AudioOutput::AudioOutput(const AudioOutOptions& options, const SoundFormat& format,
                         std::optional<Samples> duration, Delivery& delivery)
    : container_(options.container),
      delivery_(delivery),
      spool_(format, delivery.job().output("").parent_path()) {
    if (options.clips) cutter_.emplace(clip_cutter_for(delivery_, spool_, container_, {}));
    if (options.trim) {
        trimmer_.emplace(
            spool_,
            SoundWriter(delivery.job().draft(trimmed_extension(container_)), container_, format,
                        (duration.value_or(0) / sample_rate + 1) * format.rate),
            options.kept_silence);
    }
}

void AudioOutput::take(const Findings& findings) {
    if (cutter_) cutter_->take(findings);
    if (trimmer_) trimmer_->take(findings);
    const SourceFrame settled = spool_.frame_at(findings.settled);
    spool_.release_before(trimmer_ ? std::min(settled, trimmer_->needs_from(findings.settled))
                                   : settled);
}

void AudioOutput::finish(const Segmentation& segmentation) {
    if (trimmer_) delivery_.publish(*trimmer_->finish());
    if (!cutter_) return;
    withdraw_stale_clips(delivery_, cutter_->clips().size(), container_);
    const auto draft = delivery_.job().draft(manifest_extension);
    draft->write(
        cutter_->manifest(delivery_.job().name().filename().string(), segmentation.source));
    delivery_.publish(*draft);
}

}  // namespace earful::cli
