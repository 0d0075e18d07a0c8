#include "pipeline/transcript/formats/transcript_formats.h"

#include <array>

#include "pipeline/transcript/formats/json.h"
#include "pipeline/transcript/formats/plain_text.h"
#include "pipeline/transcript/formats/subtitles.h"
#include "support/error.h"
#include "support/text.h"

namespace earful {
namespace {

template <std::string (*write)(const Transcript&)>
std::string without_cues(const Transcript& transcript, const CueLimits& /*limits*/) {
    return write(transcript);
}

constexpr std::array<TranscriptFormat, 5> known_formats{{
    {"txt", without_cues<to_paragraphs>, true},
    {"json", without_cues<to_json>, true},
    {"srt", to_srt, false, true},
    {"vtt", to_vtt, false, true},
    {"tsv", without_cues<to_tsv>, false},
}};

}  // namespace

std::span<const TranscriptFormat> transcript_formats() {
    return known_formats;
}

const TranscriptFormat* subtitle_format_of(const std::string& path) {
    for (const auto& format : known_formats) {
        if (format.has_cues && ascii_lowercase(path).ends_with(fmt::format(".{}", format.name)))
            return &format;
    }
    return nullptr;
}

const TranscriptFormat& find_transcript_format(std::string_view name) {
    std::vector<std::string> names;
    for (const auto& format : known_formats) {
        if (format.name == ascii_lowercase(name)) return format;
        names.emplace_back(format.name);
    }
    fail<UsageError>({Remedy::set(Option::format, "any of " + join(names, ","))},
                     "\"{}\" is not a transcript format", name);
}

}  // namespace earful
