#include <algorithm>
#include <optional>

#include "app/cli/batch.h"
#include "app/cli/profile_report.h"
#include "app/cli/term_lists.h"
#include "app/cli/transcript_output.h"
#include "pipeline/transcript/formats/speaker_label.h"
#include "pipeline/transcript/formats/transcript_formats.h"
#include "support/platform/terminal.h"
#include "support/text.h"

namespace earful::cli {
namespace {

constexpr std::size_t most_gaps_named = 3;

void report_gaps(const Transcript& transcript, const char* reason, std::string_view fault,
                 Console& console) {
    std::vector<std::string> places;
    std::size_t count = 0;
    Samples total = 0;
    for (const auto& gap : transcript.gaps) {
        if (gap.reason != reason) continue;
        total += gap.time.length();
        if (++count <= most_gaps_named) places.push_back(clock_text(to_seconds(gap.time.start)));
    }
    if (count == 0) return;
    console.warning(fmt::format(
        "{} has {:.1f} s {}, at {}{}", transcript.source, to_seconds(total), fault,
        join(places, ", "),
        count > places.size() ? fmt::format(" and {} more places", count - places.size()) : ""));
}

class Sink final : public RecordingSink {
public:
    Sink(const AudioReader& audio, Delivery delivery, const FormatOptions& formats,
         Console& console)
        : source_(audio.source()),
          duration_(audio.stated_duration()),
          delivery_(std::move(delivery)),
          formats_(formats),
          console_(console) {}

    void progress(Samples done) override {
        if (!bar_) bar_ = console_.audio_progress(source_, duration_);
        bar_(done);
    }
    void warn(const std::string& message) override {
        console_.warning(message);
        is_doubted_ = true;
    }
    void keep(const WindowResult& result) override { delivery_.keep(to_line(result)); }
    void fail(const Error& error) override { delivery_.fail(error); }

    void finish(Transcript transcript) override {
        report_gaps(transcript, gap_reason::damaged, "of damaged audio", console_);
        report_gaps(transcript, gap_reason::unrecognised, "of speech that could not be recognised",
                    console_);
        report_gaps(transcript, gap_reason::noise,
                    "that the gate took for speech and the model for noise", console_);
        const auto is_speech = [](const auto& gap) {
            return gap.reason == gap_reason::unrecognised;
        };
        if (!is_doubted_ && transcript.segments.empty() &&
            std::ranges::none_of(transcript.gaps, is_speech))
            console_.notice(fmt::format("no speech was found in {}", source_));
        std::vector<std::string> contents;
        contents.reserve(formats_.names.size());
        for (const auto& name : formats_.names)
            contents.push_back(find_transcript_format(name).write(transcript, formats_.cues));
        delivery_.deliver(contents, transcript.duration, !transcript.awaits_a_model());
    }

private:
    std::string source_;
    std::optional<Samples> duration_;
    Delivery delivery_;
    const FormatOptions& formats_;
    Console& console_;
    ProgressSink bar_;
    bool is_doubted_ = false;
};

class Transcribing final : public Worker {
public:
    Transcribing(TranscribeCommand command, const Invocation& context)
        : command_(std::move(command)),
          console_(context.console),
          stop_(&context.cancellation),
          compute_(command_.compute.precision, command_.compute.threads) {
        command_.transcriber.hints = term_lists(command_.transcriber.hints);
        for (const std::string& name : command_.formats.names) {
            if (name == "srt" || name == "vtt")
                command_.transcriber.longest_cue = command_.formats.cues.duration;
        }
    }

    std::unique_ptr<AudioReader> open(const std::string& path) override {
        return std::make_unique<AudioReader>(
            path, silent_, stop_, DecoderOptions{.track = command_.batch.track}, command_.channels);
    }

    std::string prepare() override {
        transcriber_ =
            std::make_unique<Transcriber>(command_.transcriber, compute_, console_, stop_);
        const CueLimits& cues = command_.formats.cues;
        return fmt::format("{} {} {} {} {} {}", transcriber_->identity(), command_.batch.track,
                           command_.channels == Channels::split, cues.columns, cues.lines,
                           cues.duration);
    }

    void start(std::unique_ptr<AudioReader> audio, Delivery delivery) override {
        auto stored = window_results_in(delivery.take_kept());
        if (!stored.empty())
            console_.notice(fmt::format("resuming {} near {}", audio->source(),
                                        clock_text(to_seconds(stored.back().time.end))));
        auto sink = std::make_unique<Sink>(*audio, std::move(delivery), command_.formats, console_);
        transcriber_->add(std::move(audio), std::move(sink), std::move(stored));
    }

    void finish() override {
        if (transcriber_) transcriber_->finish();
    }

    Compute& compute() { return compute_; }

private:
    TranscribeCommand command_;
    Console& console_;
    Observer silent_;  ///< Readers work on another thread, and their damage comes back as gaps.
    Cancellation stop_;
    Compute compute_;
    std::unique_ptr<Transcriber> transcriber_;
};

}  // namespace

ExitStatus run(const TranscribeCommand& command, const Invocation& context) {
    std::optional<ProfileReport> profile;
    if (command.profile) profile.emplace();
    TranscribeCommand checked = command;
    checked.formats.names = checked_formats(command.formats, !command.batch.output_folder.empty());
    Batch batch("transcribe", command.batch, checked.formats.names, context);
    if (!batch.writes_files() && batch.inputs().size() > 1)
        refuse_to_join(checked.formats.names.front());
    Transcribing worker(std::move(checked), context);
    const ExitStatus status = batch.run(worker);
    if (profile) {
        for (const auto& line : profile->lines(worker.compute())) context.console.notice(line);
    }
    return status;
}

}  // namespace earful::cli
