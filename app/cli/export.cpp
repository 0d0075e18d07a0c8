#include "app/cli/batch.h"
#include "app/cli/transcript_output.h"
#include "pipeline/jobs/keeping_edits.h"
#include "pipeline/text/document.h"
#include "pipeline/transcript/formats/transcript_formats.h"
#include "pipeline/transcript/formats/transcript_reader.h"
#include "support/platform/file.h"
#include "support/text.h"

namespace earful::cli {

namespace {

void write_files(const Input& input, const Transcript& transcript, const JobSettings& settings,
                 const CueLimits& cues, Console& console) {
    const auto job = JobRecord::claim(input, settings);
    if (!job) fail("another program is exporting {}; try again when it is done", input.path);
    tell_of_other_name(input, *job, console);
    job->start();
    for (const std::string& format : settings.extensions) {
        refuse_to_overwrite(input.path, job->output(format));
        if (const auto kept =
                job->publish(format, find_transcript_format(format).write(transcript, cues)))
            console.warning(set_aside_warning(job->output(format), *kept));
    }
    job->finish();
    for (const TranscriptFormat& other : transcript_formats()) {
        const std::filesystem::path path = job->output(other.name);
        if (!job->has_same_input() && is_file(path) &&
            std::ranges::count(settings.extensions, other.name) == 0 && job->wrote(path))
            console.warning(fmt::format("{} is from before {} changed; export it again",
                                        path.string(), input.path));
    }
}

/// Someone may have timed subtitles by hand, so from one such format to another the cues stay
/// apart.
CueLimits limits_for(const Document& document, const std::vector<std::string>& formats,
                     CueLimits limits, Console& console) {
    const auto has_cues = [](auto& name) { return find_transcript_format(name).has_cues; };
    limits.keeps_segments = subtitle_format_of(document.source()) != nullptr;
    if (limits.keeps_segments && std::ranges::any_of(formats, has_cues))
        console.notice(document.source() +
                       " keeps its cues where they fit the limits, but not its styles, positions, "
                       "comments or line breaks");
    return limits;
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

    ExitStatus status = done;
    for (const Input& input : list.inputs) try {
            context.cancellation.throw_if_requested();
            const Document document = read_document(input.path, context.console);
            // For plain text, this names what is wrong with it.
            const Transcript transcript =
                document.transcript() != nullptr
                    ? *document.transcript()
                    : parse_transcript(document.text(),
                                       input.path == "-" ? "standard input" : input.path,
                                       context.console);
            const CueLimits cues =
                limits_for(document, formats, command.formats.cues, context.console);
            if (folder.empty()) {
                context.console.result(
                    find_transcript_format(formats.front()).write(transcript, cues));
            } else {
                write_files(
                    input, transcript,
                    {folder, formats, "", true, "export", records_apart_from(folder, "export")},
                    cues, context.console);
            }
        } catch (const Error& error) {
            context.console.error(error);
            status = failed;
        }
    return status;
}

}  // namespace earful::cli
