#include "app/cli/transcribe.h"

#include <algorithm>
#include <deque>
#include <optional>

#include "app/cli/batch.h"
#include "app/cli/profile_report.h"
#include "app/cli/term_lists.h"
#include "app/cli/transcript_output.h"
#include "pipeline/live/recordings.h"
#include "pipeline/text/changed_names.h"
#include "pipeline/text/file_links.h"
#include "pipeline/text/stray_names.h"
#include "pipeline/text/unwritten_speech.h"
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
    report_gaps(transcript, gap_reason::unscripted, "of speech that the text lacks", console);
    const auto is_speech = [](const auto& gap) {
        return gap.reason == gap_reason::unrecognised || is_language_gap(gap.reason);
    };
    if (transcript.segments.empty() && std::ranges::none_of(transcript.gaps, is_speech))
        console.notice(fmt::format("no speech was found in {}", transcript.source));
}

/// Starts each recording once the one before it has been read, and delivers them in that order.
class Transcribing final : public Worker {
public:
    Transcribing(TranscribeCommand command, Revision revision, const Invocation& context)
        : command_(std::move(command)),
          revision_(std::move(revision)),
          console_(context.console),
          cancellation_(context.cancellation),
          engine_(Engine::shared(command_.compute.threads, command_.compute.precision)) {
        command_.transcriber.hints = term_lists(command_.transcriber.hints);
        replacements_ = parse_term_lists(command_.transcriber.hints).replacements;
        for (const std::string& name : command_.formats.names) {
            if (find_transcript_format(name).has_cues)
                command_.transcriber.longest_cue = command_.formats.cues.duration;
        }
    }

    std::unique_ptr<AudioReader> open(const std::string& path) override {
        auto audio = open_recording(path, cancellation_, command_.batch.track, command_.channels);
        audio->limit_to(part());
        return audio;
    }

    std::string prepare() override {
        plan_ = engine_->plan(command_.transcriber, console_, cancellation_);
        const CueLimits& cues = command_.formats.cues;
        const ReadingPace pace = *cues.reading;
        // What is at its default adds nothing, so that the work of earlier releases still counts.
        std::string more = revision_.identity + (command_.formats.has_page_sound ? "" : " silent");
        if (!command_.formats.listens) more += " unchecked";
        if (pace != ReadingPace())
            more += fmt::format(" {} {} {}", pace.speed, pace.shortest, pace.gap);
        if (command_.start > 0 || command_.end)
            more += fmt::format(" {}-{}", part().start, part().end);
        return fmt::format("{} {} {} {} {} {}{}", plan_->identity(), command_.batch.track,
                           command_.channels == Channels::split, cues.columns, cues.lines,
                           cues.duration, more);
    }

    bool changes_words() const override { return !replacements_.empty() || revision_.apply; }

    void start(std::unique_ptr<AudioReader> audio, Delivery delivery) override {
        if (delivery.input().path.ends_with(".jsonl") && !revision_.apply)
            console_.notice(
                "the session's audio is heard anew, so its text has none of the session's "
                "replacements or corrections");
        const std::string source = audio->source();
        auto duration = audio->stated_duration();
        if (duration) duration = overlap_of(part(), {0, *duration}).length();
        auto job = engine_->submit(plan_, std::move(audio), console_, delivery.record());
        running_.push_back({source, duration, std::move(delivery), std::move(job)});
        while (!running_.empty() && !running_.back().job->reaches(Phase::decoding))
            attend(*running_.back().job, Phase::decoding);
        while (running_.size() >= plan_->jobs_at_once()) attend(*running_.front().job, Phase::done);
    }

    void finish() override {
        while (!running_.empty()) attend(*running_.front().job, Phase::done);
    }

    Compute& compute() { return engine_->compute(); }

private:
    using Phase = FileJob::Phase;

    struct Running {
        std::string source;
        std::optional<Samples> duration;
        Delivery delivery;
        std::unique_ptr<FileJob> job;
        ProgressSink bar{};  ///< Made when it is the oldest.
    };

    Interval part() const {
        return {command_.start, command_.end.value_or(std::numeric_limits<Samples>::max())};
    }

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

    Presentation presentation_of(const Transcript& transcript, const Delivery& delivery) const {
        Presentation presentation{
            command_.formats.cues, delivery.name().filename().string(), {}, &cancellation_};
        if (!wants_sound(command_.formats)) return presentation;
        presentation.recordings = tracks_named_by(delivery.input().path);
        if (presentation.recordings.empty() && transcript.source != "-" &&
            is_file(transcript.source))
            presentation.recordings = {transcript.source};
        if (presentation.recordings.empty())
            console_.warning("a pipe cannot be read again, so the page will ask for its recording");
        return presentation;
    }

    void check_sound(Transcript& transcript, Presentation& presentation) const {
        if (command_.formats.listens)
            check_page_sound(
                transcript, presentation, console_,
                {.threads = command_.compute.threads, .precision = command_.compute.precision});
        tell_of_page_sound(transcript, presentation, console_);
    }

    void deliver(Running& ended) {
        Transcript transcript;
        std::vector<std::string> contents;
        const auto write = [&] {
            transcript = ended.job->wait(console_);
            Presentation presentation = presentation_of(transcript, ended.delivery);
            if (revision_.apply) revision_.apply(transcript, presentation);
            report_faults(transcript, console_);
            ChangedNames names(ended.delivery.record(), command_.formats.names, replacements_,
                               console_);
            if (!command_.batch.redo) names.refuse_return(transcript);
            names.warn_of_return(transcript);
            if (!replacements_.empty()) check_sound(transcript, presentation);
            if (const JobRecord* job = ended.delivery.record()) {
                note_results_of(job->input_path(), job->folder() / job->name());
            } else if (ended.delivery.has_heading() &&
                       is_named_for_one_gone(transcript.source, transcript)) {
                console_.warning(
                    fmt::format("the heading {} holds a name that you changed", transcript.source));
            }
            names.keep_out(transcript, presentation);
            for (const auto& name : command_.formats.names)
                contents.push_back(find_transcript_format(name).write(transcript, presentation));
        };
        if (!ended.delivery.attempt(write)) return;
        ended.delivery.deliver(contents, transcript.duration, !transcript.awaits_a_model());
    }

    TranscribeCommand command_;
    Revision revision_;
    std::vector<Replacement> replacements_;
    Console& console_;
    const Cancellation& cancellation_;
    std::shared_ptr<Engine> engine_;
    std::shared_ptr<FilePlan> plan_;
    std::deque<Running> running_;
};

}  // namespace

ExitStatus run(const TranscribeCommand& command, const Invocation& context) {
    return run_transcription("transcribe", command, {}, context);
}

ExitStatus run_transcription(const std::string& name, const TranscribeCommand& command,
                             Revision revision, const Invocation& context) {
    if (command.end && *command.end <= command.start)
        fail<UsageError>("--end is not after --start; both count from the start of the recording");
    std::optional<ProfileReport> profile;
    if (command.profile) profile.emplace();
    TranscribeCommand checked = command;
    checked.formats.names = checked_formats(command.formats, !command.batch.output_folder.empty());
    checked.batch.audience =
        command.batch.audience &
        audience_of_names(command.transcriber.hints, command.transcriber.speakers);
    Batch batch(name, checked.batch, checked.formats.names, context);
    if (!batch.writes_files() && batch.inputs().size() > 1)
        refuse_to_join(checked.formats.names.front());
    Transcribing worker(std::move(checked), std::move(revision), context);
    const ExitStatus status = batch.run(worker);
    if (profile) {
        for (const auto& line : profile->lines(worker.compute())) context.console.notice(line);
    }
    return status;
}

}  // namespace earful::cli
