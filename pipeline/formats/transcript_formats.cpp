#include "pipeline/formats/transcript_formats.h"

#include <array>

#include "pipeline/formats/json.h"
#include "pipeline/formats/subtitles.h"
#include "support/error.h"
#include "support/text.h"

namespace earful {
namespace {

std::string to_text(const Transcript& transcript) {
    std::string text;
    for (const auto& segment : transcript.segments) {
        text += trim(single_line(segment.text));
        text += '\n';
    }
    return text;
}

constexpr std::array<TranscriptFormat, 3> formats{{
    {"txt", to_text, true},
    {"json", to_json, true},
    {"srt", to_srt, false},
}};

}  // namespace

std::span<const TranscriptFormat> transcript_formats() {
    return formats;
}

const TranscriptFormat& find_transcript_format(std::string_view name) {
    std::vector<std::string> names;
    for (const auto& format : formats) {
        if (format.name == ascii_lowercase(name)) return format;
        names.emplace_back(format.name);
    }
    fail<UsageError>("\"{}\" is not a transcript format; give -f any of {}", name,
                     join(names, ","));
}

}  // namespace earful
