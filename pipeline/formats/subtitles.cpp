#include "pipeline/formats/subtitles.h"

#include <fmt/core.h>

#include "support/text.h"

namespace earful {
namespace {

std::string srt_time(Samples position) {
    const auto ms = std::llround(to_seconds(position) * 1000);
    return fmt::format("{:02}:{:02}:{:02},{:03}", ms / 3'600'000, ms / 60'000 % 60, ms / 1000 % 60,
                       ms % 1000);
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

}  // namespace

std::string to_srt(const Transcript& transcript) {
    std::string cues;
    std::size_t number = 0;
    for (const auto& segment : transcript.segments) {
        const std::string text = inert(trim(single_line(segment.text)));
        if (text.empty()) continue;
        cues += fmt::format("{}\n{} --> {}\n{}\n\n", ++number, srt_time(segment.time.start),
                            srt_time(segment.time.end), text);
    }
    return cues;
}

}  // namespace earful
