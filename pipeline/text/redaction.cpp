#include "pipeline/text/redaction.h"

#include <fmt/format.h>

#include <filesystem>
#include <map>

#include "pipeline/transcript/speaker_turns.h"
#include "pipeline/transcript/wording.h"
#include "support/text.h"

namespace earful {
namespace {

/// Models end a drawn-out word early, and leave the rest of it in the pause.
constexpr Samples most_of_a_pause = milliseconds(400);

/// A mark's label stands where it begins within `whole`, and nothing stands for the rest of it.
std::string redacted_within(std::string_view text, std::span<const Mark> marks, TextSpan part,
                            TextSpan whole) {
    std::string result;
    std::size_t done = part.from;
    for (auto mark = std::ranges::partition_point(
             marks, [&](const Mark& one) { return one.span.to <= part.from; });
         mark != marks.end() && mark->span.from < part.to; ++mark) {
        if (mark->span.from > done) result += TextSpan{done, mark->span.from}.in(text);
        if (std::max(mark->span.from, whole.from) >= part.from)
            result += '[' + mark->shown_label() + ']';
        done = std::min(mark->span.to, part.to);
    }
    return result += TextSpan{done, part.to}.in(text);
}

void redact_segment(Transcript::Segment& segment, TextSpan span, std::string_view text,
                    std::span<const Mark> marks) {
    span.from = std::min(span.to, text.find_first_not_of(' ', span.from));
    const std::string lead = segment.text.starts_with(' ') ? " " : "";
    segment.text = lead + redacted_within(text, marks, span, span);
    std::vector<Word> words;
    for (std::size_t done = span.from; Word & word : segment.words) {
        const std::size_t end = text.find(trim(word.text), done) + trim(word.text).size();
        const TextSpan own{std::exchange(done, end), end};
        const std::string kept = redacted_within(text, marks, own, span);
        const auto mark = std::ranges::partition_point(
            marks, [&](const Mark& one) { return one.span.to <= own.from; });
        if (!words.empty() && mark != marks.end() && mark->span.from < own.from) {
            words.back().text += kept;
            words.back().time.end = std::max(words.back().time.end, word.time.end);
        } else {
            words.push_back({(words.empty() ? lead : "") + kept,
                             word.time,
                             kept == own.in(text) ? word.probability : 1,
                             {}});
        }
    }
    segment.words = std::move(words);
}

/// A speaker's segments that a mark runs across become one, so that its label stands once.
std::vector<std::pair<Transcript::Segment, TextSpan>> joined_by_marks(const Document& document,
                                                                      std::span<const Mark> marks) {
    std::vector<std::pair<Transcript::Segment, TextSpan>> joined;
    for (std::size_t index = 0; const Transcript::Segment& next : document.transcript()->segments) {
        const TextSpan span = document.span_of_segment(index++);
        const auto mark = std::ranges::partition_point(
            marks, [&](const Mark& one) { return one.span.to <= span.from; });
        if (joined.empty() || mark == marks.end() || mark->span.from >= span.from ||
            joined.back().first.speaker != next.speaker ||
            joined.back().first.words.empty() != next.words.empty()) {
            joined.emplace_back(next, span);
            continue;
        }
        auto& [segment, whole] = joined.back();
        whole.to = span.to;
        segment.time.end = std::max(segment.time.end, next.time.end);
        segment.words.insert(segment.words.end(), next.words.begin(), next.words.end());
    }
    return joined;
}

/// Nobody says a name so fast, so the words beside it have been given a part of its time.
bool is_mistimed_name(const Mark& mark, std::string_view text, Interval time) {
    constexpr Samples least_a_letter = milliseconds(45);
    const std::string_view spelling = trim(mark.span.in(text));
    return may_be_name(spelling) &&
           time.length() < least_a_letter * std::ssize(characters_of(bare_form(spelling)));
}

}  // namespace

std::string redacted_text(const Document& document, std::span<const Mark> marks, TextSpan part) {
    return redacted_within(document.text(), marks, part, part);
}

Transcript redacted_transcript(const Document& document, std::span<const Mark> marks,
                               const std::string& source, const SpeakerNumbers& wanted) {
    Transcript transcript = *document.transcript();
    transcript.source = source;
    transcript.unspoken.reset();  // It is no part of the text that was searched.
    if (!source.empty()) transcript.track = 1;
    // Anyone may have written a note into a field that is no part of the text.
    std::map<std::string, bool> telling;
    const auto clear_if_telling = [&](std::string& field) {
        const auto [entry, is_new] = telling.try_emplace(field);
        constexpr std::size_t longest_code = 3;
        if (is_new)
            entry->second = field.size() > longest_code && gives_away(field, document, marks, {});
        if (entry->second) field.clear();
    };
    transcript.model = std::filesystem::path(transcript.model).filename().string();
    for (std::string* field : {&transcript.model, &transcript.gate, &transcript.language})
        clear_if_telling(*field);
    std::set<std::string> taken;
    for (const Transcript::Segment& segment : transcript.segments) taken.insert(segment.speaker);
    std::map<std::string, std::string> numbers;
    for (const auto& [name, number] : wanted) {
        if (number > 0 && taken.insert(numbered_speaker(number)).second)
            numbers[name] = numbered_speaker(number);
    }
    // A reader would take a speaker for the person of the same number.
    for (const Mark& mark : marks) taken.insert(numbered_speaker(mark.person));
    std::size_t next = 1;
    const auto hide = [&](std::string& speaker) {
        if (!is_named_speaker(speaker)) return;
        while (taken.contains(numbered_speaker(next))) ++next;
        speaker =
            *taken.insert(numbers.emplace(speaker, numbered_speaker(next)).first->second).first;
    };
    transcript.segments.clear();
    for (auto& [segment, span] : joined_by_marks(document, marks)) {
        redact_segment(segment, span, document.text(), marks);
        hide(segment.speaker);
        segment.model = std::filesystem::path(segment.model).filename().string();
        clear_if_telling(segment.model);
        clear_if_telling(segment.language);
        transcript.segments.push_back(std::move(segment));
    }
    for (Transcript::Gap& gap : transcript.gaps) {
        hide(gap.speaker);
        clear_if_telling(gap.reason);
    }
    return transcript;
}

std::vector<Interval> times_to_silence(const Document& document, std::span<const Mark> marks,
                                       Samples margin) {
    std::vector<Interval> times;
    for (const Mark& mark : marks) {
        const auto time = document.time_of(mark.span);
        if (!time) return {};
        Interval wide{time->start - most_of_a_pause, time->end + most_of_a_pause};
        if (!is_mistimed_name(mark, document.text(), *time))
            wide = overlap_of(wide, *document.room_around(mark.span));
        times.push_back({std::max<Samples>(0, wide.start - margin), wide.end + margin});
    }
    return times;
}

}  // namespace earful
