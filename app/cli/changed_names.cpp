#include "app/cli/changed_names.h"

#include <algorithm>
#include <optional>

#include "pipeline/dataset/manifest.h"
#include "pipeline/text/path_names.h"
#include "pipeline/text/replaced_names.h"
#include "pipeline/text/stray_names.h"
#include "pipeline/text/talk_copies.h"
#include "pipeline/transcript/formats/transcript_formats.h"
#include "pipeline/transcript/wording.h"
#include "support/text.h"

namespace earful::cli {
namespace {

namespace fs = std::filesystem;

bool has_changed_name(const fs::path& path, const Transcript& transcript) {
    return holds_edited_out(said_with_speakers_in(content_of(path).value_or("")), transcript);
}

/// Whether it holds nothing but what a model made of the same talk. JSON is the original, and
/// stays.
bool is_outdated(const fs::path& path, const Transcript& transcript) {
    return path.extension() != ".json" && is_as_transcribed(path) &&
           TalkPrint(valid_utf8(transcript.text()))
               .is_in(TalkPrint(said_in(content_of(path).value_or(""))));
}

/// A replacement takes only whole words and phrases.
void warn_of_parts_left(const Transcript& transcript, const std::vector<Replacement>& replacements,
                        Console& console) {
    if (replacements.empty() || replacements.size() > most_replacements_checked) return;
    std::string replaced;
    std::string written;
    for (const auto& [from, to] : replacements) {
        replaced += ' ' + from;
        written += ' ' + to;
    }
    const std::string text = text_and_speakers(transcript);
    for (const std::string& name : names_taken_out(valid_utf8(replaced), valid_utf8(written))) {
        if (holds_any_of(text, {name}))
            console.warning(fmt::format(
                R"("{}" is still in the text or a speaker's name, alone or in a longer word; replace that too)",
                name));
    }
}

void warn_of_backup(const fs::path& backup, Console& console) {
    console.warning(backup.string() +
                    " keeps a name that you changed; leave it out when you share the folder");
}

void warn_of_backups_of(const fs::path& path, const Transcript& transcript, Console& console) {
    for (std::size_t number = 1;; ++number) {
        const fs::path backup = path.string() + ".bak" + (number > 1 ? std::to_string(number) : "");
        if (!is_there(backup)) return;
        if (has_changed_name(backup, transcript)) warn_of_backup(backup, console);
    }
}

void follow_in_results(const Transcript& transcript, const Writing& writing, Console& console) {
    const JobRecord& job = *writing.job;
    for (const TranscriptFormat& format : transcript_formats()) {
        const fs::path path = job.output(format.name);
        warn_of_backups_of(path, transcript, console);
        if (!has_changed_name(path, transcript)) continue;
        if (std::ranges::count(writing.formats, format.name) == 0) {
            console.warning(path.string() +
                            " still holds a name that you changed; write it again, or leave it out "
                            "when you share the folder");
        } else if (is_outdated(path, transcript)) {
            job.adopt(path);
        } else if (!job.wrote(path)) {
            warn_of_backup(backup_path(path), console);
        }
    }
}

}  // namespace

void find_changes_from_results(Transcript& transcript, const JobRecord& job) {
    const std::string text = text_and_speakers(transcript);
    std::optional<TalkPrint> talk;  // Most folders have no results to compare it with.
    // Documents have their title and their labels among their words.
    std::string known = fmt::format("{} {} {} Speaker {}", text, valid_utf8(job.name().string()),
                                    Presentation().title, join(transcript.edited_out, " "));
    for (const TranscriptFormat& format : transcript_formats()) {
        const fs::path path = job.output(format.name);
        if (!is_file(path) || !(job.wrote(path) || is_as_transcribed(path))) continue;
        const std::string said = valid_utf8(said_with_speakers_in(content_of(path).value_or("")));
        if (!talk) talk.emplace(text);
        if (!talk->is_in(TalkPrint(said))) continue;
        for (std::string& name : names_taken_out(said, known)) {
            known += ' ' + name;
            transcript.edited_out.push_back(std::move(name));
        }
    }
}

void keep_changed_names_out(Transcript& transcript, Presentation& presentation,
                            const Writing& writing, Console& console) {
    const JobRecord* job = writing.job;
    if (job != nullptr)
        keep_replaced_names_out(*job, transcript, writing.replacements, writing.redo);
    note_names_in_paths(transcript, presentation.title);
    warn_of_parts_left(transcript, writing.replacements, console);
    if (transcript.edited_out.empty()) return;
    if (job != nullptr && is_named_for(job->name().string(), transcript.edited_out))
        console.warning(
            fmt::format("the results are named {}, which holds a name that you changed; {}",
                        job->name().string(),
                        writing.formats.empty() ? "rename the input, and cut a new data set"
                                                : "rename them before you share them"));
    presentation.title = title_for(presentation.title, transcript);
    if (job != nullptr) follow_in_results(transcript, writing, console);
    if (std::ranges::count(writing.formats, "json") > 0) drop_stray_names(transcript, console);
}

void warn_of_backups_among_clips(const Transcript& transcript, const JobRecord& job,
                                 Console& console) {
    if (transcript.edited_out.empty()) return;
    std::error_code ignored;
    for (const auto& entry :
         fs::directory_iterator(job.output(manifest_extension).parent_path(), ignored)) {
        if (entry.path().extension().string().starts_with(".bak"))
            console.warning(
                entry.path().string() +
                " may keep a name that you changed; leave it out when you share the folder");
    }
}

}  // namespace earful::cli
