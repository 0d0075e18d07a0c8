#include "pipeline/transcript/formats/transcript_formats.h"

#include <array>

#include "pipeline/transcript/formats/json.h"
#include "pipeline/transcript/formats/page.h"
#include "pipeline/transcript/formats/plain_text.h"
#include "pipeline/transcript/formats/subtitles.h"
#include "pipeline/transcript/formats/word_document.h"
#include "support/error.h"
#include "support/text.h"

namespace earful {
namespace {

template <std::string (*write)(const Transcript&)>
std::string alone(const Transcript& transcript, const Presentation& /*presentation*/) {
    return write(transcript);
}

template <auto write, auto part>
std::string with(const Transcript& transcript, const Presentation& presentation) {
    return write(transcript, presentation.*part);
}

constexpr std::array<TranscriptFormat, 9> known_formats{{
    {"txt", alone<to_paragraphs>, true},
    {"json", alone<to_json>, true},
    {"srt", with<to_srt, &Presentation::cues>, false, true},
    {"vtt", with<to_vtt, &Presentation::cues>, false, true},
    {"tsv", alone<to_tsv>, false},
    {.name = "docx",
     .write = with<to_docx, &Presentation::title>,
     .can_be_joined = false,
     .is_text = false},
    {"md", with<to_markdown, &Presentation::title>, false},
    {.name = "html", .write = to_html, .can_be_joined = false, .plays_sound = true},
    {"timed.txt", alone<to_timed_paragraphs>, true},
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
