#include "pipeline/transcript/transcript.h"

#include <algorithm>
#include <map>
#include <set>

#include "support/text.h"

namespace earful {
namespace {

/// Gaps that only a breath parts are one.
constexpr Samples gap_spacing = milliseconds(500);

void round_to_milliseconds(Interval& time) {
    constexpr Samples step = milliseconds(1);
    time = {(time.start + step / 2) / step * step, (time.end + step / 2) / step * step};
}

}  // namespace

bool Transcript::Segment::ends_at_pause(Samples pause) const {
    if (ends_sentence(text) || pause >= milliseconds(2000)) return true;
    if (time.length() >= milliseconds(20'000)) return true;
    return time.length() >= milliseconds(8000) && (ends_clause(text) || pause >= milliseconds(300));
}

std::string Transcript::text() const {
    std::string joined;
    for (const Segment& segment : segments) joined += segment.text;
    return std::string(trim(joined));
}

void Transcript::put_in_order() {
    const auto earlier = [](const auto& a, const auto& b) { return a.time.start < b.time.start; };
    std::ranges::stable_sort(segments, earlier);
    std::map<std::string, Samples> spoken;
    for (Segment& segment : segments) {
        round_to_milliseconds(segment.time);
        for (Word& word : segment.words) round_to_milliseconds(word.time);
        spoken[segment.language] += segment.time.length();
    }
    const auto most = std::ranges::max_element(
        spoken, [](const auto& a, const auto& b) { return a.second < b.second; });
    if (language.empty() && most != spoken.end()) language = most->first;

    std::ranges::stable_sort(gaps, earlier);
    std::vector<Gap> joined;
    for (const Gap& gap : gaps) {
        Gap* last = joined.empty() ? nullptr : &joined.back();
        // The text may have a word between two passages that it lacks, or take back one of them.
        const Samples spacing = gap.reason == gap_reason::unscripted ? 0 : gap_spacing;
        if (last != nullptr && last->reason == gap.reason && last->speaker == gap.speaker &&
            gap.time.start - last->time.end < spacing) {
            last->time.end = std::max(last->time.end, gap.time.end);
        } else {
            joined.push_back(gap);
        }
    }
    gaps = std::move(joined);
}

void Transcript::credit_models() {
    std::map<std::string, Samples> written;
    for (Segment& segment : segments) {
        if (segment.model.empty()) segment.model = model;
        written[segment.model] += segment.time.length();
    }
    if (written.empty()) return;
    model =
        std::ranges::max_element(written, {}, [](const auto& one) { return one.second; })->first;
    if (written.size() > 1) return;
    for (Segment& segment : segments) segment.model.clear();
}

bool Transcript::awaits_a_model() const {
    return std::ranges::any_of(gaps, is_language_gap, &Gap::reason);
}

std::set<std::string> speakers_in(const Transcript& transcript) {
    std::set<std::string> speakers;
    for (const Transcript::Segment& segment : transcript.segments) speakers.insert(segment.speaker);
    return speakers;
}

std::vector<std::string> names_gone_from(const Transcript& transcript) {
    std::vector<std::string> names = transcript.edited_out;
    std::ranges::copy(transcript.left_as_twins, std::back_inserter(names));
    return names;
}

std::string names_of_speakers_in(const Transcript& transcript) {
    const std::set<std::string> speakers = speakers_in(transcript);
    return valid_utf8(join({speakers.begin(), speakers.end()}, " "));
}

std::string text_and_speakers(const Transcript& transcript) {
    return valid_utf8(transcript.text()) + ' ' + names_of_speakers_in(transcript);
}

}  // namespace earful
