#include <fmt/chrono.h>

#include <algorithm>

#include "app/cli/vad_outputs.h"
#include "audio/capture/device_producer.h"
#include "pipeline/segments/search.h"
#include "pipeline/text/replaced_names.h"
#include "support/platform/clocks.h"
#include "support/platform/signals.h"
#include "support/text.h"

namespace earful::cli {
namespace {

using Formats = std::vector<const SegmentFormat*>;

/// People who speak into a microphone wait for the answer.
constexpr Samples device_lookahead = milliseconds(300);

bool wants_audio(const VadCommand& command) {
    return command.audio.clips || command.audio.trim;
}

class Segmenting final : public Worker {
public:
    Segmenting(const VadCommand& command, Formats formats, std::optional<DeviceChoice> device,
               const Batch& batch, const Invocation& context)
        : command_(command),
          formats_(std::move(formats)),
          device_(std::move(device)),
          batch_(batch),
          context_(context),
          compute_(command.compute.precision, command.compute.threads) {}

    std::unique_ptr<AudioReader> open(const std::string& path) override {
        if (device_) return nullptr;
        return std::make_unique<AudioReader>(path, context_.console, context_.cancellation,
                                             DecoderOptions{.prompt = true,
                                                            .raw = command_.raw,
                                                            .track = command_.batch.track,
                                                            .exact = wants_audio(command_)});
    }

    std::string prepare() override {
        detector_ =
            load_detector_for(command_.segments, compute_, context_.console, context_.cancellation);
        const RawFormat raw = command_.raw.value_or(RawFormat{""});
        return fmt::format("vad {} {} {} {} {} {} {} {} {}", detector_.name, detector_.identity,
                           command_.batch.track, identity_of(command_.segments), raw.encoding,
                           raw.rate, raw.channels, extension_of(command_.audio.container),
                           command_.audio.kept_silence);
    }

    void start(std::unique_ptr<AudioReader> audio, Delivery delivery) override {
        if (const JobRecord* job = delivery.record(); job != nullptr && job->is_finished())
            context_.console.warning(fmt::format(
                "the clips of {} that were deleted are cut again; `earful dataset` keeps them out",
                delivery.input().path));
        Segmentation found;
        if (!delivery.attempt([&] { found = audio ? read(*audio, delivery) : listen(delivery); }))
            return;
        std::vector<std::string> contents;
        for (const SegmentFormat* format : batch_.writes_files() ? formats_ : Formats())
            contents.push_back(std::string(format->heading) + format->body(found));
        delivery.warn_of_replaced_names(contents);
        delivery.deliver(contents, found.duration.value_or(0));
        totals_.add(found);
        ++searched_;
    }

    bool is_whole(const JobRecord& job) const override {
        return !command_.audio.clips || has_all_clips(job);
    }

    void summarise() override {
        const bool table_has_said_it = searched_ == 1 && prints("table");
        if (searched_ > 0 && !table_has_said_it) context_.console.notice(totals_.summary());
    }

private:
    using Sinks = std::vector<std::unique_ptr<FindingsSink>>;

    bool prints(std::string_view format) const {
        return !batch_.writes_files() && formats_.front()->name == format;
    }

    Segmentation read(AudioReader& audio, Delivery& delivery) {
        SegmentSearch search(detector_, command_.segments, audio.is_stream(), audio.source(),
                             delivery.name().string());
        const auto output =
            open_audio(search, audio.source_format(), audio.stated_duration(), delivery);
        if (output) audio.copy_to(output->spool());
        const Sinks sinks = open_sinks(search, audio.is_stream());
        const ProgressSink progress =
            context_.console.audio_progress(audio.source(), audio.stated_duration());
        if (audio.is_stream()) {
            search_stream(search, audio, progress);
        } else {
            search_file(search, audio, compute_.pool(), progress);
        }
        return search.result();
    }

    Segmentation listen(Delivery& delivery) {
        LiveSource source(std::move(
            open_devices(device_ ? std::span(&*device_, 1) : std::span<DeviceChoice>()).at(0)));
        SegmentSearch search(detector_, command_.segments, true, source.info().device,
                             delivery.name().string());
        const auto output =
            open_audio(search, {sample_rate, 1, SampleType::s16}, std::nullopt, delivery);
        context_.console.notice(fmt::format("listening to {}; Ctrl-C ends", source.info().device));
        const Sinks sinks = open_sinks(search, true);
        search_device(search, source, output ? &output->spool() : nullptr, context_.console,
                      context_.cancellation);
        return search.result();
    }

    std::unique_ptr<AudioOutput> open_audio(SegmentSearch& search, const SoundFormat& format,
                                            std::optional<Samples> duration,
                                            Delivery& delivery) const {
        if (!wants_audio(command_)) return nullptr;
        SoundWriter::check(command_.audio.container, format, search.result().source);
        if (const JobRecord* job = delivery.record())
            warn_of_replaced_names_in_sound(*job, context_.console);
        auto output = std::make_unique<AudioOutput>(command_.audio, format, duration, delivery);
        search.add(*output);
        return output;
    }

    Sinks open_sinks(SegmentSearch& search, bool is_stream) const {
        const Segmentation& result = search.result();
        const Audience audience = device_ ? Audience() : Audience::of(result.source);
        Sinks sinks;
        if (!command_.probabilities_path.empty())
            sinks.push_back(std::make_unique<ProbabilityFile>(command_.probabilities_path, audience,
                                                              result.labels.size()));
        if (!command_.plot_path.empty()) {
            std::vector<float> thresholds;
            for (const Label label : result.labels)
                thresholds.push_back(threshold_for(command_.segments, label, *detector_.model));
            sinks.push_back(
                std::make_unique<PlotFile>(command_.plot_path, audience, std::move(thresholds)));
        }
        if (!batch_.writes_files()) {
            std::string heading(searched_ == 0 ? formats_.front()->heading : "");
            if (prints("table") && batch_.inputs().size() > 1)
                heading = heading_for(result.source, searched_ == 0);
            sinks.push_back(std::make_unique<Printer>(*formats_.front(), result, std::move(heading),
                                                      is_stream, context_.console));
        }
        for (const auto& sink : sinks) search.add(*sink);
        return sinks;
    }

    const VadCommand& command_;
    Formats formats_;
    std::optional<DeviceChoice> device_;
    const Batch& batch_;
    const Invocation& context_;
    Compute compute_;
    NamedDetector detector_;
    SegmentTotals totals_;
    std::size_t searched_ = 0;
};

Formats checked_formats(const VadCommand& command) {
    Formats formats;
    for (const std::string& name : command.formats) {
        const SegmentFormat* format = &find_segment_format(name);
        if (std::ranges::count(formats, format) == 0) formats.push_back(format);
    }
    if (!command.batch.output_folder.empty()) return formats;
    if (formats.size() > 1) fail<UsageError>("several formats need a file each; add -o DIR");
    if (wants_audio(command))
        fail<UsageError>("{} writes audio files; add -o DIR",
                         command.audio.clips ? "--clips" : "--trim");
    return formats;
}

/// Makes the command's one input stand for the device, if it names one.
std::optional<DeviceChoice> choose_device(VadCommand& command) {
    if (command.device.empty()) return std::nullopt;
    BatchOptions& batch = command.batch;
    if (!batch.inputs.empty() || !batch.files_from.empty() || command.raw || !batch.track.empty() ||
        batch.shard.count > 1) {
        fail<UsageError>(
            "--mic and --device contradict files, --track, --shard and --raw; give one or the "
            "other");
    }
    silence_libraries();
    DeviceChoice choice = DeviceChoice::from_text(command.device, list_devices());
    batch.inputs = {"-"};
    // By the time, so that no recording ever takes an earlier one's place.
    batch.pipe_name = fmt::format("{}-{:%Y%m%d-%H%M%S}", name_of(choice.kind()), local_time());
    if (!command.segments.lookahead && command.segments.preset != "firered")
        command.segments.lookahead = device_lookahead;
    return choice;
}

}  // namespace

ExitStatus run(const VadCommand& command, const Invocation& context) {
    VadCommand settled = command;
    check(settled.segments);
    Formats formats = checked_formats(settled);
    if (settled.names_container && !wants_audio(settled))
        fail<UsageError>("--audio-format is for audio files; add --clips or --trim");
    if (!settled.plot_path.empty() &&
        real_path(settled.plot_path) == real_path(settled.probabilities_path))
        fail<UsageError>("--plot and --probabilities name one file; give each its own");
    auto device = choose_device(settled);
    settled.batch.redo =
        settled.batch.redo || !settled.probabilities_path.empty() || !settled.plot_path.empty();

    std::vector<std::string> extensions;
    for (const SegmentFormat* format : formats) extensions.emplace_back(format->extension);
    std::ranges::move(audio_extensions(settled.audio), std::back_inserter(extensions));
    Batch batch("vad", settled.batch, std::move(extensions), context, all_audio_extensions());
    const auto has_ids = [](const auto* format) {
        return format->name == "kaldi" || format->name == "rttm";
    };
    if (std::ranges::any_of(formats, has_ids)) check_recording_ids(batch);
    if (!batch.writes_files() && batch.inputs().size() > 1 && !formats.front()->can_be_joined)
        fail<UsageError>("{} needs a file for each input; add -o DIR", formats.front()->name);
    check_single_file("--probabilities", settled.probabilities_path, batch);
    check_single_file("--plot", settled.plot_path, batch);

    treat_termination_as_interruption();
    Segmenting worker(settled, std::move(formats), std::move(device), batch, context);
    return batch.run(worker);
}

}  // namespace earful::cli
