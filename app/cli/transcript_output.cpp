#include "app/cli/transcript_output.h"

#include <algorithm>

#include "pipeline/transcript/formats/page.h"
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

void tell_of_page_sound(const Transcript& transcript, const Presentation& presentation,
                        Console& console) {
    if (presentation.recordings.empty()) return;
    if (page_sound_times(transcript, presentation).empty())
        return console.notice(presentation.silences.empty()
                                  ? "the page has no text to play, and so holds no sound"
                                  : "the page holds no sound, since all of its text differs from "
                                    "the speech; --no-listening keeps that sound");
    std::string message = "the page holds the sound of " + presentation.recordings.front().string();
    if (presentation.recordings.size() > 1)
        message += " and " + presentation.recordings.back().string();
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

void refuse_to_join(const std::string& format) {
    if (!find_transcript_format(format).can_be_joined)
        fail<UsageError>("{} needs a file for each input; add -o DIR", format);
}

}  // namespace earful::cli
