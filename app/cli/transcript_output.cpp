#include "app/cli/transcript_output.h"

#include <algorithm>

#include "pipeline/text/stray_names.h"
#include "pipeline/text/talk_copies.h"
#include "pipeline/transcript/formats/transcript_formats.h"
#include "support/platform/terminal.h"

namespace earful::cli {

std::vector<std::string> checked_formats(const FormatOptions& options, bool to_files) {
    std::vector<std::string> names;
    for (const auto& typed : options.names) {
        const std::string name(find_transcript_format(typed).name);
        if (std::ranges::find(names, name) == names.end()) names.push_back(name);
    }
    if (!to_files && names.size() > 1)
        fail<UsageError>("several formats need a file each; add -o DIR");
    if (!to_files && !find_transcript_format(names.front()).is_text && is_terminal(standard_output))
        fail<UsageError>("{} cannot be shown on a terminal; add -o DIR", names.front());
    const CueLimits& cues = options.cues;
    if (cues.reading && cues.reading->shortest > cues.duration)
        fail<UsageError>("--cue-min-seconds is more than --cue-seconds; lower it");
    return names;
}

void tell_of_page_sound(const Presentation& presentation, Console& console) {
    if (presentation.recordings.empty()) return;
    std::string message = "the page holds the sound of " + presentation.recordings.front().string();
    if (!presentation.silences.empty())
        message += fmt::format(
            ", but is silent where the text differs from it, as at a changed name (first at {}); "
            "--no-listening keeps that sound",
            clock_text(to_seconds(std::max<Samples>(0, presentation.silences.front().start))));
    console.notice(message);
}

bool wants_sound(const FormatOptions& options) {
    return options.has_page_sound &&
           std::ranges::any_of(options.names, [](const std::string& name) {
               return find_transcript_format(name).plays_sound;
           });
}

void warn_of_names_left(const JobRecord& job, const std::vector<std::string>& written,
                        const Transcript& transcript, Console& console) {
    if (transcript.edited_out.empty()) return;
    if (const std::string name = job.name().filename().string(); holds_edited_out(name, transcript))
        console.warning(
            fmt::format("the results are named {}, which holds a name that you changed; rename "
                        "them before you share them",
                        name));
    for (const TranscriptFormat& format : transcript_formats()) {
        const std::filesystem::path path = job.output(format.name);
        if (std::ranges::count(written, format.name) == 0 && is_file(path) &&
            holds_edited_out(said_in(content_of(path).value_or("")), transcript))
            console.warning(
                path.string() +
                " still holds a name that you changed; write it again before you share it");
    }
}

void hide_changed_names(Transcript& transcript, Presentation& presentation,
                        const std::vector<std::string>& formats, Console& console) {
    if (holds_edited_out(presentation.title, transcript)) presentation.title = Presentation().title;
    if (std::ranges::count(formats, "json") > 0) drop_stray_names(transcript, console);
}

void refuse_to_join(const std::string& format) {
    if (!find_transcript_format(format).can_be_joined)
        fail<UsageError>("{} needs a file for each input; add -o DIR", format);
}

}  // namespace earful::cli
