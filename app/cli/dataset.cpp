#include "app/cli/clip_output.h"
#include "app/cli/term_lists.h"
#include "pipeline/dataset/clip_history.h"
#include "pipeline/dataset/manifest.h"
#include "pipeline/jobs/folder_records.h"
#include "pipeline/live/recordings.h"
#include "pipeline/segments/clip_folder.h"
#include "pipeline/text/changed_names.h"
#include "pipeline/text/document.h"
#include "pipeline/text/edits_since.h"
#include "pipeline/text/replaced_names.h"
#include "pipeline/text/retiming.h"
#include "pipeline/text/stray_names.h"
#include "pipeline/text/unused_corrections.h"
#include "pipeline/text/unwritten_speech.h"
#include "support/text.h"

namespace earful::cli {
namespace {

/// A cue may outstay the sound, but its clip cannot. A header that is far too short is wrong.
void end_with_recording(Transcript& transcript, std::optional<Samples> length) {
    if (transcript.timed_words || !length || !has_its_length(transcript, *length)) return;
    transcript.duration = *length;
    std::erase_if(transcript.segments, [&](const auto& cue) { return cue.time.start >= *length; });
    for (Transcript::Segment& segment : transcript.segments)
        segment.time = overlap_of(segment.time, {0, *length});
}

class Collecting final : public Worker {
public:
    Collecting(DatasetCommand command, std::span<const Input> inputs, bool has_recordings,
               const Invocation& context)
        : command_(std::move(command)),
          others_(inputs),
          has_recordings_(has_recordings),
          context_(context),
          engine_(Engine::shared(command_.compute.threads, command_.compute.precision)) {
        command_.transcriber.hints = term_lists(command_.transcriber.hints);
        TermList typed = parse_term_lists(command_.transcriber.hints);
        if (!has_recordings && !typed.terms.empty())
            context.console.warning(fmt::format(
                R"("{}" has no arrow, and a hint changes no transcript)", typed.terms.front()));
        replacements_ = std::move(typed.replacements);
    }

    std::unique_ptr<AudioReader> open(const std::string& path) override {
        path_ = path;
        if (!is_file(path) && (path == "-" || is_there(path)))
            fail("{} is read twice, so it cannot be a pipe; give a file",
                 path == "-" ? "standard input" : path);
        return is_text_input(path)
                   ? nullptr
                   : open_recording(path, context_.cancellation, command_.batch.track);
    }

    std::string prepare() override {
        const TranscriberOptions& options = command_.transcriber;
        if (has_recordings_)
            plan_ = engine_->plan(options, context_.console, context_.cancellation);
        return fmt::format("{} {} {} {} {} {} {} {} {}", plan_ ? plan_->identity() : "",
                           name_of(options.style), join(options.hints, "\n"), command_.batch.track,
                           command_.recording, command_.limits.shortest, command_.limits.longest,
                           extension_of(command_.container), command_.listens);
    }

    std::vector<std::filesystem::path> recordings_of(const std::string& path) const override try {
        if (!is_text_input(path)) return {};
        if (is_file(command_.recording)) return {command_.recording};
        const Document document = read_document(path, Observer::nobody());
        if (document.transcript() == nullptr) return {};
        return audio_of(*document.transcript(), path);
    } catch (const Error&) {
        return {};  // Its own turn will name the cause.
    }

    bool is_whole(const JobRecord& job) const override {
        return has_listed_clips(job, manifest_extension) &&
               unlisted_clips(job, manifest_extension).empty();
    }

    void skip(const JobRecord& job) const override {
        if (const auto manifest = job.output(manifest_extension); !job.wrote(manifest))
            context_.console.notice(
                manifest.string() +
                " has been edited, which changes no sound; change a name in the transcript, so "
                "that its clips are left out");
    }

    void start(std::unique_ptr<AudioReader> audio, Delivery delivery) override {
        delivery.attempt([&] {
            if (delivery.job().is_finished() && follow_deletions(delivery)) return;
            const bool is_stored = !audio;
            Transcript transcript =
                is_stored ? stored_transcript() : transcribed(std::move(audio), delivery);
            const std::filesystem::path recording =
                is_stored ? recording_of(transcript) : std::filesystem::path(path_);
            const bool listens =
                command_.listens && (!replacements_.empty() ||
                                     (is_stored && !is_transcript_of(path_, {&recording, 1})));
            // Late subtitles outlast their recording until they are moved.
            const bool may_move = listens && may_be_out_of_step(transcript);
            if (is_stored && !may_move) refuse_other_length(transcript, recording);
            if (is_stored) keep_speech_of_track(recording, transcript);
            others_.warn_of_any_in(transcript, path_, context_.console);
            ChangedNames names(delivery.record(), {}, replacements_, context_.console);
            if (!command_.batch.redo) names.refuse_return(transcript);
            if (listens) leave_out_unwritten(transcript, recording);
            if (may_move) refuse_other_length(transcript, recording);
            Presentation naming{.title = delivery.name().filename().string()};
            names.keep_out(transcript, naming);
            cut(transcript, recording, delivery);
            names.warn_of_other_versions(transcript);
            names.warn_of_strangers_among_clips(transcript);
        });
    }

    void summarise() override {
        if (clips_ == 0 && left_out_ == 0) return;
        context_.console.notice(
            fmt::format("wrote {} clip{}, of {} in all; {} of speech fitted no clip", clips_,
                        clips_ == 1 ? "" : "s", clock_text(to_seconds(kept_)),
                        clock_text(to_seconds(left_out_))));
    }

private:
    /// Whether missing clips are the user's choice. The manifest goes with an input's last clip, so
    /// the README then tells that from a data set that was deleted whole.
    bool keeps_drops(const JobRecord& job) const {
        const std::filesystem::path folder = command_.batch.output_folder;
        return !command_.batch.redo &&
               (is_there(job.output(manifest_extension)) || is_there(folder / "README.md"));
    }

    /// Returns whether there were any.
    bool withdraw_unlisted(const Delivery& delivery) const {
        const std::vector<std::string> clips = unlisted_clips(delivery.job(), manifest_extension);
        for (const std::string& extension : clips) delivery.withdraw(extension);
        // An empty manifest would keep the whole data set from loading.
        if (const auto manifest = delivery.job().output(manifest_extension); is_blank(manifest)) {
            note_deleted_clips(delivery.job());
            std::error_code ignored;
            std::filesystem::remove(manifest, ignored);
        }
        if (!clips.empty())
            context_.console.notice(
                fmt::format("the clips of {} whose lines you deleted are now deleted too", path_));
        return !clips.empty();
    }

    /// Returns false if the clips must be cut again.
    bool follow_deletions(Delivery& delivery) const {
        const bool has_withdrawn = withdraw_unlisted(delivery);
        if (drop_rows_without_clips(delivery.job(), manifest_extension) > 0) {
            context_.console.notice(
                fmt::format("the clips of {} that you deleted are no longer listed", path_));
        } else if (!has_withdrawn || !is_whole(delivery.job())) {
            return false;
        }
        note_deleted_clips(delivery.job());
        delivery.deliver({}, 0);
        return true;
    }

    Transcript transcribed(std::unique_ptr<AudioReader> audio, const Delivery& delivery) {
        Console& console = context_.console;
        const ProgressSink bar = console.audio_progress(path_, audio->stated_duration());
        Transcript transcript = engine_->submit(plan_, std::move(audio), console, delivery.record())
                                    ->wait(console, bar);
        warn_of_edited_results_of(path_, valid_utf8(transcript.text()), console);
        return transcript;
    }

    Transcript stored_transcript() {
        const Document document = read_document(path_, context_.console);
        corrections_.warn_of_any(document, context_.console);
        if (document.transcript() == nullptr)
            fail("{} has no times; run `earful align` on it first", path_);
        Transcript transcript = *document.transcript();
        find_names_changed_in(path_, transcript);
        restyle_everywhere(transcript, command_.transcriber.style, replacements_, path_,
                           context_.console);
        return transcript;
    }

    std::filesystem::path recording_of(const Transcript& transcript) const {
        const auto found = command_.recording.empty()
                               ? audio_of(transcript, path_)
                               : std::vector<std::filesystem::path>{command_.recording};
        if (found.empty()) fail("the recording of {} was not found; give --audio FILE", path_);
        if (found.size() > 1)
            fail("{} has two recordings; give --audio {} or --audio {}", path_,
                 found.front().string(), found.back().string());
        return found.front();
    }

    void refuse_other_length(const Transcript& transcript,
                             const std::filesystem::path& recording) const {
        if (!has_its_length(transcript, recording))
            fail(
                "{} does not fit {}: it has another length; give --audio with the recording that "
                "was transcribed",
                recording.string(), path_);
    }

    void leave_out_unwritten(Transcript& transcript, const std::filesystem::path& recording) const {
        Console& console = context_.console;
        const std::vector<Interval> times = listen_for_unwritten(
            transcript, {&recording, 1},
            {.model = command_.transcriber.model,
             .track = command_.batch.track,
             .threads = command_.compute.threads,
             .precision = command_.compute.precision,
             .progress = console.audio_progress(recording.string(), transcript.duration),
             .moves_cues = true},
            console, context_.cancellation);
        console.clear_bar();
        if (times.empty()) return;
        for (const Interval time : times) transcript.gaps.push_back({time, gap_reason::unscripted});
        console.notice(
            fmt::format("no new clip holds the places where {} differs from the speech, as at a "
                        "changed name (first at {}); --no-listening keeps them",
                        path_, clock_text(to_seconds(std::max<Samples>(0, times.front().start)))));
    }

    void warn_of_returning_names(const JobRecord& job, std::span<const Example> examples,
                                 const std::set<std::size_t>& dropped) const {
        constexpr std::size_t most_shown = 10;
        const std::filesystem::path manifest = job.output(manifest_extension);
        if (!is_file(manifest) || job.wrote(manifest)) return;
        auto names = names_beyond(content_of(manifest).value_or(""), examples, dropped);
        names.resize(std::min(names.size(), most_shown));
        if (!names.empty())
            context_.console.warning(fmt::format(
                R"(the new clips have "{}", which {} lacked; if you took that name out, do so in the transcript)",
                join(names, R"(", ")"), manifest.string()));
    }

    void cut(Transcript& transcript, const std::filesystem::path& recording, Delivery& delivery) {
        const std::string track = transcript.track > 0 && command_.batch.track.empty()
                                      ? std::to_string(transcript.track)
                                      : command_.batch.track;
        AudioReader audio(recording, Observer::nobody(), context_.cancellation,
                          {.track = track, .exact = true});
        SoundWriter::check(command_.container, audio.source_format(), recording.string());
        end_with_recording(transcript, audio.stated_duration());
        const auto [examples, left_out] = examples_in(transcript, command_.limits);
        std::vector<LabelledSegment> segments;
        for (const Example& example : examples) {
            segments.push_back({example.time});
            kept_ += example.time.length();
        }
        SourceSpool spool(audio.source_format(), delivery.job().output("").parent_path());
        const JobRecord& job = delivery.job();
        ClipHistory history(job, path_, recording, track, audio.stated_duration().value_or(0),
                            command_.container);
        if (keeps_drops(job)) {
            // Beside an unedited manifest, an unlisted clip may be of a run that was killed.
            if (const auto manifest = job.output(manifest_extension);
                is_file(manifest) && !job.wrote(manifest))
                withdraw_unlisted(delivery);
            history.load(examples);
        }
        const std::set<std::size_t> dropped = history.dropped_among(examples);
        warn_of_returning_names(job, examples, dropped);
        ClipCutter cutter = clip_cutter_for(delivery, spool, command_.container,
                                            Audience::of(recording), dropped, history.edited());
        cut_known_clips(audio, spool, segments, cutter, [](Samples) {});
        history.save(examples);
        withdraw_stale_clips(delivery, examples.size(), command_.container);
        clips_ += examples.size() - dropped.size();
        left_out_ += left_out;
        for (const std::size_t number : dropped) kept_ -= examples[number - 1].time.length();
        if (!dropped.empty())
            context_.console.notice(
                fmt::format("the clips of {} that you deleted, moved or edited stay out ({}); "
                            "give --redo to have them back",
                            path_, dropped.size()));
        if (examples.size() > dropped.size())
            return delivery.deliver({dataset_manifest(examples, delivery.name().filename().string(),
                                                      command_.container, dropped)},
                                    transcript.duration, !transcript.awaits_a_model());
        // An empty manifest would keep the whole data set from loading.
        if (examples.empty()) context_.console.warning(path_ + " has no speech that fits a clip");
        delivery.withdraw(manifest_extension);
        delivery.deliver({}, transcript.duration, false);
    }

    DatasetCommand command_;
    std::vector<Replacement> replacements_;
    NamesChangedAmong others_;
    CorrectionsBeside corrections_;
    bool has_recordings_;
    const Invocation& context_;
    std::shared_ptr<Engine> engine_;
    std::shared_ptr<FilePlan> plan_;
    std::string path_;  ///< Of the input that was opened last.
    std::size_t clips_ = 0;
    Samples kept_ = 0;
    Samples left_out_ = 0;
};

bool holds_a_file(const std::filesystem::path& folder) {
    std::error_code error;
    for (std::filesystem::recursive_directory_iterator entry(folder, error);
         entry != std::filesystem::end(entry); entry.increment(error)) {
        if (is_file(entry->path())) return true;
    }
    return false;
}

}  // namespace

ExitStatus run(const DatasetCommand& command, const Invocation& context) {
    if (command.limits.longest < std::max(command.limits.shortest, milliseconds(500)))
        fail<UsageError>("--max-seconds is under --min-seconds, or under 0.5; raise it");
    const std::filesystem::path folder = command.batch.output_folder;
    refuse_file_as_folder(folder, {}, false);
    BatchOptions options = command.batch;
    options.output_folder = (folder / dataset_split).string();
    follow_moved_results(folder, "dataset", options.output_folder);
    options.records = records_apart_from(folder, "dataset");
    options.audience = Audience::of(command.recording) &
                       audience_of_names(command.transcriber.hints, command.transcriber.speakers);
    Batch batch("dataset", options, {manifest_extension}, context);
    const auto transcripts = std::ranges::count_if(batch.inputs(), is_text_input, &Input::path);
    if (!command.recording.empty() && (transcripts != 1 || batch.inputs().size() != 1))
        fail<UsageError>("--audio is for a single transcript; run each alone");
    Collecting worker(command, batch.inputs(), transcripts < std::ssize(batch.inputs()), context);
    const ExitStatus status = batch.run(worker);
    mark_records_of(folder, "dataset");
    if (is_folder(options.output_folder) &&
        (status == done || holds_a_file(options.output_folder)) &&
        !is_name_taken(folder / "README.md"))
        write_file_atomically(folder / "README.md", dataset_card(), {});
    return status;
}

}  // namespace earful::cli
