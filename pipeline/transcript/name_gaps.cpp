#include "pipeline/transcript/name_gaps.h"

#include <set>

#include "pipeline/transcript/unspaced_names.h"
#include "pipeline/transcript/wording.h"
#include "support/gap_reason.h"
#include "support/text.h"

namespace earful {
namespace {

/// Sorted and joined.
std::vector<Interval> places_filled_in(std::span<const Transcript::Segment> segments) {
    std::vector<Interval> times;
    for (const Transcript::Segment& segment : segments) {
        for (const Word& word : segment.words) {
            if (fills_a_names_place(word)) times.push_back(word.time);
        }
    }
    return joined_intervals(std::move(times));
}

/// Whether one of the sorted `times` holds the middle half of `time`.
bool is_mostly_in(Interval time, std::span<const Interval> times) {
    const auto around =
        std::ranges::lower_bound(times, time.end - time.length() / 4, {}, &Interval::end);
    return around != times.end() && around->start <= time.start + time.length() / 4;
}

}  // namespace

std::vector<Interval> times_of_names(const std::vector<std::string>& names,
                                     const std::vector<Transcript::Segment>& segments) {
    if (names.empty()) return {};
    std::set<std::string> forms;
    for (const std::string& name : names) forms.insert(bare_form(name));
    const std::set<std::string_view> spellings(names.begin(), names.end());
    const auto is_name = [&](const PlainWord& part) { return forms.contains(part.form); };
    std::vector<Interval> times;
    for (const Transcript::Segment& segment : segments) {
        std::string text;
        for (const Word& word : segment.words) text += valid_utf8(word.text);
        std::vector<TextSpan> unspaced;  // Such a name may take several words.
        for_each_unspaced_name(text, [&](TextSpan span) {
            if (spellings.contains(span.in(text))) unspaced.push_back(span);
        });
        auto next = unspaced.begin();
        for (TextSpan span; const Word& word : segment.words) {
            span = {span.to, span.to + valid_utf8(word.text).size()};
            while (next != unspaced.end() && next->to <= span.from) ++next;
            if ((next != unspaced.end() && next->overlaps(span)) ||
                std::ranges::any_of(plain_words(span.in(text)), is_name))
                times.push_back(word.time);
        }
    }
    return times;
}

void leave_gaps_for_names(std::vector<Interval> times, Transcript& transcript) {
    if (times.empty()) return;
    std::vector<Interval> spoken;
    for (const Transcript::Segment& segment : transcript.segments) {
        if (!segment.words.empty()) spoken.push_back(segment.time);
    }
    std::vector<Interval> accounted = places_filled_in(transcript.segments);
    for (const Transcript::Gap& gap : transcript.gaps) accounted.push_back(gap.time);
    const std::vector<Interval> open =
        intervals_without(joined_intervals(spoken), joined_intervals(accounted));
    // One for each word, since only a part of a name may be typed back.
    std::ranges::sort(times, {}, &Interval::start);
    times.erase(std::ranges::unique(times).begin(), times.end());
    for (const Interval time : times) {
        if (is_mostly_in(time, open)) transcript.gaps.push_back({time, gap_reason::unscripted});
    }
    std::ranges::stable_sort(transcript.gaps, {}, [](const auto& gap) { return gap.time.start; });
}

bool may_be_of_a_deleted_name(const Transcript::Gap& gap) {
    return gap.reason == gap_reason::unscripted && gap.time.length() <= milliseconds(1200);
}

bool fills_a_names_place(const Word& word) {
    const std::string text = valid_utf8(trim(word.text));
    return may_be_name(text) || !std::ranges::all_of(plain_words(text), [](const PlainWord& part) {
               return is_common_word(part.form);
           });
}

std::vector<Interval> places_filled_anew(std::span<const Transcript::Segment> before,
                                         std::span<const Transcript::Segment> after) {
    return intervals_without(places_filled_in(after), places_filled_in(before));
}

void close_filled_gaps(std::vector<Transcript::Gap>& gaps, std::vector<Interval> filled) {
    filled = joined_intervals(std::move(filled));
    std::erase_if(gaps, [&](const Transcript::Gap& gap) {
        return may_be_of_a_deleted_name(gap) && is_mostly_in(gap.time, filled);
    });
}

}  // namespace earful
