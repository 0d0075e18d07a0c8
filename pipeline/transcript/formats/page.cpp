#include "pipeline/transcript/formats/page.h"

#include <fmt/format.h>

#include <map>

#include "audio/page_sound.h"
#include "pipeline/transcript/formats/cells.h"
#include "pipeline/transcript/formats/plain_text.h"
#include "pipeline/transcript/formats/speaker_label.h"
#include "pipeline/transcript/spread_words.h"
#include "pipeline/transcript/wording.h"
#include "support/gap_reason.h"
#include "support/pattern.h"
#include "support/text.h"

namespace earful {
namespace {

constexpr std::string_view page_template =
#include "page.html.inc"
    ;
constexpr std::string_view sound_opening = " src=\"data:audio/";

std::string page_paragraph(const Paragraph& paragraph) {
    const Transcript::Segment& first = *paragraph.segments.front();
    std::string line = fmt::format(R"(<p lang="{}" dir="auto"><button data-t="{}">[{}]</button> )",
                                   language_attribute(first.language), to_seconds(first.time.start),
                                   paragraph.clock());
    if (!first.speaker.empty())
        line += fmt::format("<b>{}</b> ", escape_markup(trim(speaker_label(first.speaker))));
    for (const Transcript::Segment* segment : paragraph.segments) {
        for (const Word& word : spread_words(segment->text, segment->time, segment->words)) {
            const std::string text = as_continuation(word.text);
            line += fmt::format(R"({}<span data-t="{}">{}</span>)",
                                text.starts_with(' ') && !line.ends_with(' ') ? " " : "",
                                to_seconds(word.time.start), escape_markup(trim(text)));
        }
    }
    return line += "</p>\n";
}

std::vector<Interval> audible_times(const Transcript& transcript) {
    // Enough for a word whose time is a little off, and too little for a name beside it.
    const Samples margin = milliseconds(transcript.timed_words ? 150 : 300);
    std::vector<Interval> times;
    for (const Transcript::Segment& segment : transcript.segments) {
        if (!trim(segment.text).empty())
            times.push_back({segment.time.start - margin, segment.time.end + margin});
    }
    // What a script lacks may have been left out on purpose, so no margin reaches into it.
    std::vector<Interval> cut;
    for (const Transcript::Gap& gap : transcript.gaps)
        (gap.reason == gap_reason::unscripted ? cut : times).push_back(gap.time);
    return intervals_without(joined_intervals(std::move(times)), joined_intervals(std::move(cut)));
}

std::vector<Interval> times_of_labels(const Transcript& transcript) {
    constexpr Samples margin = milliseconds(350);
    const auto has_label = [](const std::string& text) {
        return !redaction_labels_in(valid_utf8(text)).empty();
    };
    std::vector<Interval> times;
    for (const Transcript::Segment& segment : transcript.segments) {
        // A label that was typed in has two words if it has a number.
        const std::size_t count = redaction_labels_in(valid_utf8(segment.text)).size();
        std::vector<Interval> own;
        for (const Word& word : segment.words) {
            if (has_label(word.text)) own.push_back(word.time);
        }
        if (own.size() < count) own = {segment.time};
        for (const Interval time : own) times.push_back({time.start - margin, time.end + margin});
    }
    return joined_intervals(std::move(times));
}

}  // namespace

std::vector<Interval> page_sound_times(const Transcript& transcript,
                                       const Presentation& presentation) {
    if (presentation.recordings.empty()) return {};
    const auto times = intervals_without(audible_times(transcript), presentation.silences);
    return presentation.is_sound_redacted ? times
                                          : intervals_without(times, times_of_labels(transcript));
}

std::string to_html(const Transcript& transcript, const Presentation& presentation) {
    static const Pattern field("%[A-Z]+%");
    std::map<std::string_view, std::string> fields{
        {"%LANGUAGE%", language_attribute(transcript.language)},
        {"%TITLE%", escape_markup(single_line(presentation.title))}};
    for (const Paragraph& paragraph : paragraphs_of(transcript))
        fields["%PARAGRAPHS%"] += page_paragraph(paragraph);
    if (const auto times = page_sound_times(transcript, presentation); !times.empty())
        fields["%SOUND%"] = fmt::format("{}mpeg;base64,{}\"", sound_opening,
                                        page_sound(presentation.recordings, transcript.track, times,
                                                   *presentation.cancellation));
    return field.replaced(
        page_template, [&](std::string_view name) -> const std::string& { return fields[name]; });
}

bool page_holds_sound(std::string_view page) {
    return page.find(sound_opening) != std::string_view::npos;
}

std::string page_without_sound(std::string page) {
    const std::size_t from = page.find(sound_opening);
    if (from == std::string::npos) return page;
    return std::move(page.erase(from, page.find('"', from + sound_opening.size()) + 1 - from));
}

}  // namespace earful
