#include "app/cli/speaker_count.h"

#include "support/error.h"
#include "support/pattern.h"
#include "support/platform/file.h"
#include "support/text.h"

namespace earful::cli {

void parse_speaker_count(const std::string& text, SpeakerOptions& options) {
    static const Pattern form("^[0-9]{1,3}(?:-[0-9]{1,3})?$");
    if (text == "auto") return;
    const std::vector<std::string> ends = split(form.is_in(valid_utf8(text)) ? text : "0", '-');
    options.fewest = std::stoul(ends.front());
    options.most = std::stoul(ends.back());
    if (options.fewest < 1 || options.most < options.fewest || options.most > most_speakers)
        fail<UsageError>(
            "--speakers {} is not a count from 1 to {}; give auto, a number, or a range such as "
            "2-5",
            text, most_speakers);
}

std::vector<const char*> with_speaker_counts(std::span<const char* const> typed) {
    static const Pattern number("^(?:auto|[0-9][0-9,. -]*)$");
    static const Pattern word("^(?!-)[^./]*$");
    std::vector<const char*> all;
    for (bool has_options = true; const char* const& argument : typed) {
        all.push_back(argument);
        has_options = has_options && argument != std::string_view("--");
        if (!has_options || argument != std::string_view("--speakers")) continue;
        const std::string next = &argument == &typed.back() ? "-" : valid_utf8(*(&argument + 1));
        if (!number.is_in(next) && (!word.is_in(next) || is_there(next)))
            all.back() = "--speakers=auto";
    }
    return all;
}

}  // namespace earful::cli
