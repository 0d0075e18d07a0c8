#include <set>
#include <utility>

#include "app/cli/batch.h"
#include "app/cli/term_lists.h"
#include "app/cli/transcript_output.h"
#include "pipeline/jobs/folder_records.h"
#include "pipeline/jobs/keeping_edits.h"
#include "pipeline/live/recordings.h"
#include "pipeline/text/changed_names.h"
#include "pipeline/text/document.h"
#include "pipeline/text/edits_since.h"
#include "pipeline/text/replaced_names.h"
#include "pipeline/text/share_folder.h"
#include "pipeline/text/stray_names.h"
#include "pipeline/text/unused_corrections.h"
#include "pipeline/text/unwritten_speech.h"
#include "pipeline/transcript/formats/transcript_formats.h"
#include "pipeline/transcript/formats/transcript_reader.h"
#include "pipeline/transcript/wording.h"
#include "support/platform/file.h"
#include "support/text.h"

namespace earful::cli {

namespace {

std::unique_ptr<JobRecord> claim_results(const Input& input, const JobSettings& settings,
                                         Console& console) {
    auto job = JobRecord::claim(input, settings);
    if (!job) fail("another program is exporting {}; try again when it is done", input.path);
    tell_of_other_name(input, *job, console);
    for (const std::string& format : settings.extensions)
        refuse_to_overwrite(input.path, job->output(format));
    return job;
}

void write_files(JobRecord& job, const Document& document, const Transcript& transcript,
                 const std::vector<std::string>& formats, const Presentation& presentation,
                 Console& console) {
    job.start();
    for (const std::string& format : formats) {
        if (const auto kept =
                job.publish(format, find_transcript_format(format).write(transcript, presentation)))
            console.warning(set_aside_warning(job.output(format), *kept));
    }
    job.finish();
    const bool is_beside =
        real_path(job.output("json")).parent_path() == real_path(document.source()).parent_path();
    for (const TranscriptFormat& other : transcript_formats()) {
        const std::filesystem::path path = job.output(other.name);
        if (!is_file(path) || std::ranges::count(formats, other.name) > 0) continue;
        if (!job.wrote(path)) {
            if (!is_beside) warn_of_corrections_in(path, document, console);
        } else if (!job.has_same_input()) {
            console.warning(fmt::format("{} is from before {} changed; export it again",
                                        path.string(), document.source()));
        }
    }
}

/// Someone may have timed subtitles by hand, so from one such format to another the cues stay
/// apart, and keep their times unless a pace is given.
CueLimits limits_for(const Document& document, const FormatOptions& options, Console& console) {
    const auto has_cues = [](auto& name) { return find_transcript_format(name).has_cues; };
    CueLimits limits = options.cues;
    limits.keeps_segments = subtitle_format_of(document.source()) != nullptr;
    if (limits.keeps_segments && !options.sets_pace) limits.reading.reset();
    if (limits.keeps_segments && std::ranges::any_of(options.names, has_cues))
        console.notice(document.source() +
                       " keeps its cues where they fit the limits, but not its styles, positions, "
                       "comments or line breaks");
    return limits;
}

std::vector<std::filesystem::path> sound_for(const Transcript& transcript, const std::string& path,
                                             const std::string& typed, Console& console) {
    auto found = typed.empty() ? audio_of(transcript, path) : tracks_heard_in(transcript, typed);
    if (!found.empty() && !has_its_length(transcript, found.front()))
        fail(
            "{} does not fit {}: it has another length; give --audio with the recording that was "
            "transcribed, or --no-sound",
            found.front().string(), path);
    if (found.empty())
        console.warning(fmt::format(
            "the recording of {} was not found, so the page will ask for it; --audio names it",
            path));
    return found;
}

void tell_of_unspoken_words(const Transcript& transcript, const std::string& title,
                            const std::vector<std::string>& formats, Console& console) {
    const auto has_title = [](const std::string& name) {
        return earful::is_among(name, "docx html md");
    };
    if (std::ranges::any_of(formats, has_title))
        tell_of_unspoken_word_in(title + '.', "the title has", text_and_speakers(transcript),
                                 console);
    if (std::ranges::count(formats, "json") > 0)
        tell_of_unspoken_word_in(transcript.source, R"("source" has)",
                                 text_and_speakers(transcript), console);
}

/// Only `redact` can keep all the results of a redaction in step.
class RedactedFolderGuard {
public:
    explicit RedactedFolderGuard(const ExportCommand& command)
        : folder_(redacted_folder_around(command.output_folder)),
          has_replacements_(!command.replacements.empty()) {
        for (std::string& job : reviewed_jobs_in(folder_)) jobs_.insert(std::move(job));
        if (jobs_.empty()) return;
        records_ = provenance_of(folder_, "redact").other_records;
        records_.push_back(records_apart_from(folder_, "redact"));
    }

    void check(const Input& input, Console& console) {
        const std::string stem = input.name.string();
        const auto knows_it = [&](const std::filesystem::path& records) {
            return JobRecord::is_result(input.path, stem, "redact", records);
        };
        if (!has_replacements_ && std::ranges::any_of(records_, knows_it)) return;
        if (jobs_.contains(stem) || jobs_.contains(made_up_stem(input.path)))
            fail(
                "{} holds a redaction of this talk, whose other files would not follow yours; to "
                "take out more, redact its source again with more --terms, or choose another "
                "folder",
                folder_.string());
        if (!jobs_.empty() && !std::exchange(has_warned_, true))
            warn_of_redacted_folder(folder_, console);
    }

private:
    std::filesystem::path folder_;
    bool has_replacements_;
    std::set<std::string> jobs_;
    std::vector<std::filesystem::path> records_;
    bool has_warned_ = false;
};

void export_one(const Input& input, const ExportCommand& command,
                const std::vector<std::string>& formats,
                const std::vector<Replacement>& replacements, const NamesChangedAmong& others,
                CorrectionsBeside& corrections, const Invocation& context) {
    Console& console = context.console;
    const Document document = read_document(input.path, console);
    if (document.transcript() == nullptr && is_text_input(input.path) && input.path != "-")
        fail("{} has no times; run `earful align RECORDING {}` to give it some", input.path,
             input.path);
    corrections.warn_of_any(document, console);
    // For other plain text, this names what is wrong with it.
    Transcript transcript =
        document.transcript() != nullptr
            ? *document.transcript()
            : parse_transcript(document.text(), input.path == "-" ? "standard input" : input.path,
                               console);
    Presentation presentation{limits_for(document, command.formats, console),
                              input.name.filename().string(),
                              {},
                              &context.cancellation};
    if (wants_sound(command.formats))
        presentation.recordings = sound_for(transcript, input.path, command.recording, console);
    find_names_changed_in(input.path, transcript);
    restyle_everywhere(transcript, command.style, replacements, input.path, console);
    others.warn_of_any_in(transcript, input.path, console);

    const std::filesystem::path folder = command.output_folder;
    JobSettings settings{folder, formats, "", true, "export"};
    std::unique_ptr<JobRecord> job;
    if (!folder.empty()) {
        settings.records = records_apart_from(folder, "export");
        settings.audience = audience_of_lists(command.replacements);
        for (const auto& recording : presentation.recordings)
            settings.audience = settings.audience & Audience::of(recording);
        job = claim_results(input, settings, console);
    }
    ChangedNames names(job.get(), formats, replacements, console);
    names.refuse_return(transcript);
    names.warn_of_other_versions(transcript);
    if (!is_as_transcribed(input.path)) names.find_in_results(transcript);
    if (!presentation.recordings.empty() && command.formats.listens &&
        (!command.replacements.empty() || !is_transcript_of(input.path, presentation.recordings))) {
        check_page_sound(transcript, presentation, console,
                         {.progress = console.audio_progress(
                              presentation.recordings.front().string(), transcript.duration)});
        console.clear_bar();
    }
    tell_of_page_sound(transcript, presentation, console);
    names.keep_out(transcript, presentation);
    if (origin_of(input.path).command.empty())
        tell_of_unspoken_words(transcript, presentation.title, formats, console);
    if (job) return write_files(*job, document, transcript, formats, presentation, console);
    console.result(find_transcript_format(formats.front()).write(transcript, presentation));
}

}  // namespace

ExitStatus run(const ExportCommand& command, const Invocation& context) {
    const std::filesystem::path folder = command.output_folder;
    const auto formats = checked_formats(command.formats, !folder.empty());
    refuse_file_as_folder(folder, formats);
    const InputList list = list_inputs(command.inputs);
    if (list.has_folders)
        fail<UsageError>("export takes transcripts, not folders; name their files");
    if (folder.empty() && list.inputs.size() > 1) refuse_to_join(formats.front());
    for (const Input& input : list.inputs) {
        for (const auto& format : formats) {
            if (!folder.empty())
                refuse_to_overwrite(input.path,
                                    folder / fmt::format("{}.{}", input.name.string(), format));
        }
    }

    if (!command.recording.empty() && (list.inputs.size() > 1 || !wants_sound(command.formats)))
        fail<UsageError>("--audio is for the html page of a single transcript; leave it out");
    const std::vector<Replacement> replacements = replacements_in(command.replacements);
    RedactedFolderGuard guard(command);
    const NamesChangedAmong others(list.inputs);
    CorrectionsBeside corrections;
    ExitStatus status = done;
    for (const Input& input : list.inputs) try {
            context.cancellation.throw_if_requested();
            guard.check(input, context.console);
            export_one(input, command, formats, replacements, others, corrections, context);
        } catch (const Error& error) {
            context.console.error(error);
            status = failed;
        }
    return status;
}

}  // namespace earful::cli
