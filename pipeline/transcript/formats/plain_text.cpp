#include "pipeline/transcript/formats/plain_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "pipeline/transcript/formats/cells.h"
#include "pipeline/transcript/formats/speaker_label.h"
#include "support/pattern.h"
#include "support/text.h"

namespace earful {
namespace {

/// The longer a paragraph is, the shorter a pause ends it.
bool ends_paragraph(std::string_view paragraph, Samples pause) {
    const std::size_t columns = columns_of(paragraph);
    if (!ends_sentence(paragraph))
        return pause >= milliseconds(columns < 600 ? 5000 : 500) || columns >= 1500;
    return pause >= milliseconds(columns < 250 ? 2000 : 800) || columns >= 600;
}

/// No line starts with the user's text, so only what acts within a line needs it.
std::string escape_markdown(std::string_view text) {
    static const Pattern active(R"([\\`*_\[\]<>&~$#{}^|@!=](?<![!=](?![\[=])))");
    return active.replaced(single_line(text),
                           [](std::string_view mark) { return fmt::format("\\{}", mark); });
}

template <class Write>
std::string each_paragraph(const Transcript& transcript, Write write) {
    std::string text;
    for (const Paragraph& paragraph : paragraphs_of(transcript))
        text += fmt::format("{}{}\n", text.empty() ? "" : "\n", write(paragraph));
    return text;
}

}  // namespace

std::string Paragraph::clock() const {
    const Samples seconds = segments.front()->time.start / sample_rate;
    return fmt::format("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

std::vector<Paragraph> paragraphs_of(const Transcript& transcript) {
    std::vector<Paragraph> paragraphs;
    const bool are_given =
        std::ranges::any_of(transcript.segments, &Transcript::Segment::starts_paragraph);
    for (const auto& segment : transcript.segments) {
        const std::string text = as_continuation(segment.text);
        if (trim(text).empty()) continue;
        const Paragraph* open = paragraphs.empty() ? nullptr : &paragraphs.back();
        if (open == nullptr || open->speaker() != segment.speaker ||
            (are_given ? segment.starts_paragraph
                       : ends_paragraph(speaker_label(segment.speaker) + open->text,
                                        segment.time.start - open->segments.back()->time.end))) {
            paragraphs.push_back({{}, std::string(trim(text))});
        } else {
            paragraphs.back().text += text;
        }
        paragraphs.back().segments.push_back(&segment);
    }
    return paragraphs;
}

std::string to_paragraphs(const Transcript& transcript) {
    return each_paragraph(
        transcript, [](const Paragraph& one) { return speaker_label(one.speaker()) + one.text; });
}

std::string to_timed_paragraphs(const Transcript& transcript) {
    return each_paragraph(transcript, [](const Paragraph& one) {
        return fmt::format("[{}] {}{}", one.clock(), speaker_label(one.speaker()), one.text);
    });
}

std::string to_markdown(const Transcript& transcript, const std::string& title) {
    return fmt::format("# {}\n\n", escape_markdown(title)) +
           each_paragraph(transcript, [](const Paragraph& one) {
               const std::string label(trim(speaker_label(one.speaker())));
               return fmt::format("**[{}]{}{}** {}", one.clock(), label.empty() ? "" : " ",
                                  escape_markdown(label), escape_markdown(one.text));
           });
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
