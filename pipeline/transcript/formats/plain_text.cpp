#include "pipeline/transcript/formats/plain_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "pipeline/transcript/formats/cells.h"
#include "pipeline/transcript/formats/speaker_label.h"

namespace earful {
namespace {

/// The longer a paragraph is, the shorter a pause ends it.
bool ends_paragraph(std::string_view paragraph, Samples pause) {
    const std::size_t columns = columns_of(paragraph);
    if (!ends_sentence(paragraph))
        return pause >= milliseconds(columns < 600 ? 5000 : 500) || columns >= 1500;
    return pause >= milliseconds(columns < 250 ? 2000 : 800) || columns >= 600;
}

}  // namespace

std::string to_paragraphs(const Transcript& transcript) {
    std::vector<std::string> paragraphs;
    const Transcript::Segment* last = nullptr;
    for (const auto& segment : transcript.segments) {
        const std::string text = as_continuation(segment.text);
        if (trim(text).empty()) continue;
        if (last == nullptr || last->speaker != segment.speaker ||
            ends_paragraph(paragraphs.back(), segment.time.start - last->time.end)) {
            paragraphs.push_back(speaker_label(segment.speaker) + std::string(trim(text)));
        } else {
            paragraphs.back() += text;
        }
        last = &segment;
    }
    return paragraphs.empty() ? "" : join(paragraphs, "\n\n") + '\n';
}

std::string to_tsv(const Transcript& transcript) {
    const auto& segments = transcript.segments;
    const bool has_speakers =
        std::ranges::any_of(segments, [](const auto& one) { return !one.speaker.empty(); });
    std::string table = has_speakers ? "start\tend\ttext\tspeaker\n" : "start\tend\ttext\n";
    for (const auto& segment : segments) {
        table += fmt::format("{}\t{}\t{}", segment.time.start / milliseconds(1),
                             segment.time.end / milliseconds(1), tsv_cell(segment.text));
        table += has_speakers ? '\t' + tsv_cell(segment.speaker) + '\n' : "\n";
    }
    return table;
}

}  // namespace earful
