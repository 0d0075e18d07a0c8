#include "app/cli/vad_outputs.h"

#include <fstream>

namespace earful::cli {
namespace {

constexpr const char* manifest_extension = "clips/manifest.csv";

std::string trimmed_extension(Container container) {
    return fmt::format("trimmed.{}", extension_of(container));
}

std::string clip_extension(const JobRecord& job, std::size_t number, Container container) {
    return "clips/" + clip_name(job.name().filename(), number, container);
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

bool has_all_clips(const JobRecord& job, Container container) {
    std::ifstream manifest(job.output(manifest_extension));
    std::string row;
    std::getline(manifest, row);  // The heading.
    // A row ends at a line's end that is outside quotes.
    std::ptrdiff_t quotes = 0;
    for (std::size_t number = 0; std::getline(manifest, row);) {
        quotes += std::ranges::count(row, '"');
        if (quotes % 2 == 0 && !is_there(job.output(clip_extension(job, ++number, container))))
            return false;
    }
    return true;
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
    if (options.clips) {
        cutter_.emplace(
            spool_, container_,
            [this](std::size_t number) {
                return delivery_.job().draft(clip_extension(delivery_.job(), number, container_));
            },
            [this](DraftFile& draft) { delivery_.publish(draft); });
    }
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
    // Clips that an earlier run left would pass for this one's.
    for (const Container container : {Container::wav, Container::flac}) {
        std::size_t number = container == container_ ? cutter_->clips().size() : 0;
        while (delivery_.withdraw(clip_extension(delivery_.job(), ++number, container))) {
        }
    }
    const auto draft = delivery_.job().draft(manifest_extension);
    draft->write(cutter_->manifest(delivery_.job().name().filename(), segmentation.source));
    delivery_.publish(*draft);
}

}  // namespace earful::cli
