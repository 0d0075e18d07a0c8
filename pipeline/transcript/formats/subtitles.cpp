#include "pipeline/transcript/formats/subtitles.h"

#include <fmt/format.h>

#include "pipeline/transcript/formats/cells.h"
#include "support/text.h"

namespace earful {
namespace {

std::string cue_time(Samples position, char separator) {
    const auto ms = std::llround(to_seconds(position) * 1000);
    return fmt::format("{:02}:{:02}:{:02}{}{:03}", ms / 3'600'000, ms / 60'000 % 60, ms / 1000 % 60,
                       separator, ms % 1000);
}

/// SubRip has no escapes. An invisible word joiner keeps players from seeing a tag, an override
/// such as \N, or a timing line.
std::string inert(std::string_view text) {
    constexpr std::string_view word_joiner = "\xE2\x81\xA0";
    std::string safe;
    for (const char c : text) {
        if (c == '>' && safe.ends_with("--")) safe += word_joiner;
        safe += c;
        if (c == '<' || c == '{' || c == '\\') safe += word_joiner;
    }
    return safe;
}

/// A voice that lasts to the end of its cue needs no closing tag, if it is the only one.
std::string voiced(const Cue& cue) {
    const auto& speakers = cue.speakers;
    std::vector<std::string> lines;
    for (std::size_t i = 0; i < cue.lines.size(); ++i) {
        std::string& line = lines.emplace_back(escape_markup(cue.lines[i]));
        if (speakers[i].empty()) continue;
        if (i == 0 || speakers[i - 1] != speakers[i])
            line.insert(0, "<v " + escape_markup(single_line(speakers[i])) + '>');
        if (i + 1 == speakers.size() ? speakers.front() != speakers[i]
                                     : speakers[i + 1] != speakers[i])
            line += "</v>";
    }
    return join(lines, "\n");
}

}  // namespace

std::string to_srt(const Transcript& transcript, const CueLimits& limits) {
    std::string text;
    for (std::size_t number = 0; const Cue& cue : make_cues(transcript, limits)) {
        text += fmt::format("{}\n{} --> {}\n{}\n\n", ++number, cue_time(cue.time.start, ','),
                            cue_time(cue.time.end, ','), inert(join(cue.lines, "\n")));
    }
    return text;
}

std::string to_vtt(const Transcript& transcript, const CueLimits& limits) {
    std::string text = "WEBVTT\n\n";
    CueLimits own = limits;
    own.shows_labels = false;
    for (const Cue& cue : make_cues(transcript, own)) {
        text += fmt::format("{} --> {}\n{}\n\n", cue_time(cue.time.start, '.'),
                            cue_time(cue.time.end, '.'), voiced(cue));
    }
    return text;
}

}  // namespace earful
