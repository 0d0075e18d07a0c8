#include "app/cli/changed_names.h"

#include <algorithm>

#include "pipeline/dataset/manifest.h"
#include "pipeline/text/path_names.h"
#include "pipeline/text/replaced_names.h"
#include "pipeline/text/stray_names.h"
#include "pipeline/text/talk_copies.h"
#include "pipeline/transcript/formats/transcript_formats.h"
#include "support/text.h"

namespace earful::cli {
namespace {

namespace fs = std::filesystem;

bool has_changed_name(const fs::path& path, const Transcript& transcript) {
    return holds_edited_out(said_in(content_of(path).value_or("")), transcript);
}

/// Whether it is an unedited text of the same talk, which the transcript can stand in for. Another
/// command's JSON is not: it is the original.
bool is_outdated(const JobRecord& job, const fs::path& path, const Transcript& transcript) {
    if (job.wrote(path)) return true;
    const auto is_from = [&](const char* command, const char* records) {
        return JobRecord::is_result(path, job.name().string(), command, job.folder() / records);
    };
    return path.extension() != ".json" &&
           (is_from("transcribe", ".earful") || is_from("align", ".earful/align")) &&
           TalkPrint(valid_utf8(transcript.text()))
               .is_in(TalkPrint(said_in(content_of(path).value_or(""))));
}

void warn_of_backups(const fs::path& path, bool will_be_set_aside, const Transcript& transcript,
                     Console& console) {
    const fs::path next = backup_path(path);
    for (std::size_t number = 1;; ++number) {
        const fs::path backup = path.string() + ".bak" + (number > 1 ? std::to_string(number) : "");
        const bool is_next = backup.filename() == next.filename();
        if (is_next ? will_be_set_aside : has_changed_name(backup, transcript))
            console.warning(
                backup.string() +
                " keeps a name that you changed; leave it out when you share the folder");
        if (!is_there(backup)) return;
    }
}

void follow_in_folder(Transcript transcript, const Presentation& presentation,
                      const Writing& writing, Console& console) {
    const JobRecord& job = *writing.job;
    drop_stray_names(transcript, Observer::nobody());
    for (const TranscriptFormat& format : transcript_formats()) {
        const fs::path path = job.output(format.name);
        const bool is_written = std::ranges::count(writing.formats, format.name) > 0;
        bool has_name = has_changed_name(path, transcript);
        if (has_name && real_path(path) != real_path(writing.input) &&
            is_outdated(job, path, transcript)) {
            const auto draft = job.draft(format.name);
            draft->write(format.write(transcript, presentation));
            job.publish(*draft, JobRecord::Old::dispensable);
            has_name = false;
            if (!is_written)
                console.notice(path.string() +
                               " held a name that you changed, and is written again");
        }
        if (has_name && !is_written)
            console.warning(
                path.string() +
                " still holds a name that you changed; write it again before you share it");
        warn_of_backups(path, has_name && is_written, transcript, console);
    }
    const fs::path manifest = job.output(manifest_extension);
    warn_of_backups(
        manifest,
        writing.formats.empty() && has_changed_name(manifest, transcript) && !job.wrote(manifest),
        transcript, console);
}

}  // namespace

void keep_changed_names_out(Transcript& transcript, Presentation& presentation,
                            const Writing& writing, Console& console) {
    const JobRecord* job = writing.job;
    if (job != nullptr)
        keep_replaced_names_out(*job, transcript, writing.replacements, writing.redo);
    note_names_in_paths(transcript, presentation.title);
    if (transcript.edited_out.empty()) return;
    if (job != nullptr && is_named_for(presentation.title, transcript.edited_out))
        console.warning(
            fmt::format("the results are named {}, which holds a name that you changed; rename "
                        "them before you share them",
                        job->name().filename().string()));
    presentation.title = title_for(presentation.title, transcript);
    if (job != nullptr) follow_in_folder(transcript, presentation, writing, console);
    if (std::ranges::count(writing.formats, "json") > 0) drop_stray_names(transcript, console);
}

}  // namespace earful::cli
