#include <algorithm>
#include <deque>
#include <optional>

#include "app/cli/batch.h"
#include "app/cli/profile_report.h"
#include "app/cli/term_lists.h"
#include "app/cli/transcript_output.h"
#include "pipeline/transcript/formats/transcript_formats.h"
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

void report_faults(const Transcript& transcript, Console& console) {
    report_gaps(transcript, gap_reason::damaged, "of damaged audio", console);
    report_gaps(transcript, gap_reason::unrecognised, "of speech that could not be recognised",
                console);
    report_gaps(transcript, gap_reason::noise,
                "that the gate took for speech and the model for noise", console);
    const auto is_speech = [](const auto& gap) {
        return gap.reason == gap_reason::unrecognised || is_language_gap(gap.reason);
    };
    if (transcript.segments.empty() && std::ranges::none_of(transcript.gaps, is_speech))
        console.notice(fmt::format("no speech was found in {}", transcript.source));
}

/// Starts each recording once the one before it has been read, and delivers them in that order.
class Transcribing final : public Worker {
public:
    Transcribing(TranscribeCommand command, const Invocation& context)
        : command_(std::move(command)),
          console_(context.console),
          cancellation_(context.cancellation),
          engine_(command_.compute.precision, command_.compute.threads) {
        command_.transcriber.hints = term_lists(command_.transcriber.hints);
        for (const std::string& name : command_.formats.names) {
            if (find_transcript_format(name).has_cues)
                command_.transcriber.longest_cue = command_.formats.cues.duration;
        }
    }

    std::unique_ptr<AudioReader> open(const std::string& path) override {
        return open_recording(path, cancellation_, command_.batch.track, command_.channels);
    }

    std::string prepare() override {
        plan_ = engine_.plan(command_.transcriber, console_, cancellation_);
        const CueLimits& cues = command_.formats.cues;
        return fmt::format("{} {} {} {} {} {}", plan_->identity(), command_.batch.track,
                           command_.channels == Channels::split, cues.columns, cues.lines,
                           cues.duration);
    }

    void start(std::unique_ptr<AudioReader> audio, Delivery delivery) override {
        const std::string source = audio->source();
        const auto duration = audio->stated_duration();
        auto job = engine_.submit(plan_, std::move(audio), console_, delivery.record());
        running_.push_back({source, duration, std::move(delivery), std::move(job)});
        while (!running_.empty() && !running_.back().job->reaches(Phase::decoding))
            attend(*running_.back().job, Phase::decoding);
        while (running_.size() >= plan_->jobs_at_once()) attend(*running_.front().job, Phase::done);
    }

    void finish() override {
        while (!running_.empty()) attend(*running_.front().job, Phase::done);
    }

    Compute& compute() { return engine_.compute(); }

private:
    using Phase = FileJob::Phase;

    struct Running {
        std::string source;
        std::optional<Samples> duration;
        Delivery delivery;
        std::unique_ptr<FileJob> job;
        ProgressSink bar{};  ///< Made when it is the oldest.
    };

    /// Waits a moment for that job, and then sees to the oldest.
    void attend(FileJob& job, Phase phase) {
        job.reaches(phase, std::chrono::milliseconds(100));
        for (; !running_.empty(); running_.pop_front()) {
            Running& oldest = running_.front();
            if (!oldest.bar) oldest.bar = console_.audio_progress(oldest.source, oldest.duration);
            if (!oldest.job->reaches(Phase::done)) return oldest.job->report(console_, oldest.bar);
            deliver(oldest);
        }
    }

    void deliver(Running& ended) {
        Transcript transcript;
        if (!ended.delivery.attempt([&] { transcript = ended.job->wait(console_); })) return;
        report_faults(transcript, console_);
        std::vector<std::string> contents;
        contents.reserve(command_.formats.names.size());
        for (const auto& name : command_.formats.names)
            contents.push_back(
                find_transcript_format(name).write(transcript, command_.formats.cues));
        ended.delivery.deliver(contents, transcript.duration, !transcript.awaits_a_model());
    }

    TranscribeCommand command_;
    Console& console_;
    const Cancellation& cancellation_;
    Engine engine_;
    std::shared_ptr<FilePlan> plan_;
    std::deque<Running> running_;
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
