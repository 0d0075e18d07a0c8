#include "app/cli/changed_names.h"

#include <algorithm>

#include "pipeline/text/path_names.h"
#include "pipeline/text/replaced_names.h"
#include "pipeline/text/stray_names.h"
#include "pipeline/text/talk_copies.h"
#include "pipeline/transcript/formats/transcript_formats.h"

namespace earful::cli {
namespace {

void follow_in_other_formats(Transcript transcript, const Presentation& presentation,
                             const Writing& writing, Console& console) {
    drop_stray_names(transcript, Observer::nobody());
    for (const TranscriptFormat& format : transcript_formats()) {
        const std::filesystem::path path = writing.job->output(format.name);
        if (std::ranges::count(writing.formats, format.name) > 0 ||
            !holds_edited_out(said_in(content_of(path).value_or("")), transcript))
            continue;
        const std::string fault = path.string() + " still holds a name that you changed";
        if (writing.job->wrote(path)) {
            writing.job->publish(format.name, format.write(transcript, presentation));
            console.notice(fault + ", so it is written again");
        } else {
            console.warning(fault + "; write it again before you share it");
        }
    }
}

}  // namespace

void keep_changed_names_out(Transcript& transcript, Presentation& presentation,
                            const Writing& writing, Console& console) {
    const JobRecord* job = writing.job;
    if (job != nullptr)
        keep_replaced_names_out(*job, transcript, writing.replacements, writing.redo);
    note_names_in_paths(transcript, presentation.title);
    if (transcript.edited_out.empty()) return;
    if (job != nullptr && holds_edited_out(presentation.title, transcript))
        console.warning(
            fmt::format("the results are named {}, which holds a name that you changed; rename "
                        "them before you share them",
                        job->name().filename().string()));
    presentation.title = title_for(presentation.title, transcript);
    if (job != nullptr) follow_in_other_formats(transcript, presentation, writing, console);
    if (std::ranges::count(writing.formats, "json") > 0) drop_stray_names(transcript, console);
}

}  // namespace earful::cli
