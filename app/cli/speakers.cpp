#include "app/cli/batch.h"
#include "pipeline/files/recording_turns.h"
#include "pipeline/speakers/known_voices.h"
#include "pipeline/speakers/turn_plot.h"

namespace earful::cli {
namespace {

class Diarising final : public Worker {
public:
    Diarising(const SpeakersCommand& command, std::vector<const TurnFormat*> formats,
              const Invocation& context)
        : command_(command),
          formats_(std::move(formats)),
          console_(context.console),
          context_(context.cancellation, context.console),
          compute_(command.compute.precision, command.compute.threads) {}

    std::unique_ptr<AudioReader> open(const std::string& path) override {
        return std::make_unique<AudioReader>(path, console_, context_.cancellation(),
                                             DecoderOptions{.track = command_.batch.track},
                                             command_.channels);
    }

    std::string prepare() override {
        plan_ = SpeakerPlan::make(command_.speakers.value_or(SpeakerOptions()), compute_, context_);
        return fmt::format("speakers {} {} {}", plan_->identity(), command_.batch.track,
                           command_.channels == Channels::split);
    }

    void start(std::unique_ptr<AudioReader> audio, Delivery delivery) override {
        Diarisation found{audio->source(), delivery.name().string(), 0, {}};
        const bool plots = !command_.plot_path.empty();
        const ProgressSink progress =
            console_.audio_progress(audio->source(), audio->stated_duration());
        TurnPlot plot;
        const auto on_read = [&](std::span<const float> samples) {
            if (plots) plot.take(samples);
            progress(audio->position());
        };
        const auto find = [&] {
            found.turns = turns_of_recording(*audio, *plan_, on_read, context_);
            found.duration = audio->position();
            if (plots)
                write_file_atomically(
                    command_.plot_path, plot.to_svg(found),
                    Audience::of(found.source) & speakers::audience_of_voices(command_.speakers));
        };
        if (!delivery.attempt(find)) return;
        std::vector<std::string> contents;
        contents.reserve(formats_.size());
        for (const TurnFormat* format : formats_) contents.push_back(format->write(found));
        delivery.warn_of_replaced_names(contents);
        delivery.deliver(contents, found.duration);
    }

private:
    const SpeakersCommand& command_;
    std::vector<const TurnFormat*> formats_;
    Console& console_;
    Context context_;
    Compute compute_;
    std::unique_ptr<const SpeakerPlan> plan_;
};

}  // namespace

ExitStatus run(const SpeakersCommand& command, const Invocation& context) {
    std::vector<const TurnFormat*> formats;
    std::vector<std::string> extensions;
    for (const std::string& name : command.formats) {
        const TurnFormat* format = &find_turn_format(name);
        if (std::ranges::count(formats, format) > 0) continue;
        formats.push_back(format);
        extensions.emplace_back(format->extension);
    }
    BatchOptions options = command.batch;
    if (formats.size() > 1 && options.output_folder.empty())
        fail<UsageError>("several formats need a file each; add -o DIR");
    // Apart from those of transcripts in the same folder.
    options.records = std::filesystem::path(options.output_folder) / ".earful/speakers";
    options.audience = speakers::audience_of_voices(command.speakers);
    options.redo = options.redo || !command.plot_path.empty();
    Batch batch("speakers", options, extensions, context);
    if (std::ranges::count(extensions, "rttm") > 0) check_recording_ids(batch);
    check_single_file("--plot", command.plot_path, batch);
    Diarising worker(command, std::move(formats), context);
    return batch.run(worker);
}

}  // namespace earful::cli
