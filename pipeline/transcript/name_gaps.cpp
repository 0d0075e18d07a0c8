#include "pipeline/transcript/name_gaps.h"

#include <map>
#include <set>

#include "pipeline/transcript/unspaced_names.h"
#include "pipeline/transcript/wording.h"
#include "support/common_subsequence.h"
#include "support/gap_reason.h"
#include "support/text.h"
#include "support/timetable.h"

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

std::vector<Word> words_in(std::span<const Transcript::Segment> segments) {
    std::vector<Word> words;
    for (const Transcript::Segment& segment : segments)
        std::ranges::copy(segment.words, std::back_inserter(words));
    return words;
}

std::vector<Interval> times_of_names(const std::vector<std::string>& names,
                                     std::span<const Transcript::Segment> segments) {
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

/// The words that may be names, by their places among the `forms` of all, which this fills in.
std::map<std::size_t, Interval> mentions_in(std::span<const Word> words,
                                            std::vector<std::string>& forms) {
    std::map<std::size_t, Interval> mentions;
    std::set<std::string> ordinary;  // Their capitals may be only a sentence's.
    for (const Word& word : words) {
        const std::string spelling = valid_utf8(word.text);
        for (const auto& [span, form] : plain_words(spelling)) {
            if (may_be_name(span.in(spelling))) {
                mentions[forms.size()] = word.time;
            } else {
                ordinary.insert(form);
            }
            forms.push_back(form);
        }
    }
    const std::string text = valid_utf8(text_of(words));
    for (const std::string_view name : sure_names_in(text)) ordinary.erase(bare_form(name));
    std::erase_if(mentions, [&](const auto& one) { return ordinary.contains(forms[one.first]); });
    return mentions;
}

std::span<const std::string> forms_around(std::span<const std::string> forms, std::size_t place,
                                          std::size_t reach) {
    const std::size_t end = std::min(forms.size(), place + reach + 1);
    return forms.first(end).subspan(std::min(end, place - std::min(place, reach)));
}

/// A mention stays if the name is still within a few words, as after a stutter is tidied, or if it
/// has moved with its neighbours.
std::vector<Interval> times_of_mentions_lost(std::span<const Transcript::Segment> before,
                                             std::string_view text) {
    constexpr std::size_t few_words = 2;
    std::vector<std::string> forms;
    const std::map<std::size_t, Interval> mentions = mentions_in(words_in(before), forms);
    if (mentions.empty()) return {};
    const std::vector<std::string> now = plain_forms(plain_words(text));
    const auto context_of = [](std::span<const std::string> all, std::size_t place) {
        const auto around = forms_around(all, place, 1);
        return join({around.begin(), around.end()}, " ");
    };
    const std::vector<Match> kept = common_subsequence(forms, now);
    std::set<std::string> moved;
    for (std::size_t place = 0; place < now.size(); ++place) {
        if (!std::ranges::binary_search(kept, place, {}, &Match::after))
            moved.insert(context_of(now, place));
    }
    std::vector<Interval> lost;
    for (const auto& [place, time] : mentions) {
        const auto next = std::ranges::lower_bound(kept, place, {}, &Match::before);
        if (next != kept.end() && next->before == place) continue;
        const std::size_t there = next == kept.begin() ? 0 : std::prev(next)->after + 1;
        if (std::ranges::count(forms_around(now, there, few_words), forms[place]) == 0 &&
            !moved.contains(context_of(forms, place)))
            lost.push_back(time);
    }
    return lost;
}

}  // namespace

std::vector<Interval> times_of_names_lost(const std::vector<std::string>& gone,
                                          std::span<const Transcript::Segment> before,
                                          std::string_view text) {
    std::vector<Interval> times = times_of_names(gone, before);
    std::ranges::copy(times_of_mentions_lost(before, valid_utf8(text)), std::back_inserter(times));
    std::ranges::sort(times, {}, &Interval::start);
    times.erase(std::ranges::unique(times).begin(), times.end());
    return times;
}

void uncover_places_of_names(std::span<const Interval> times,
                             std::span<const Transcript::Segment> before, Transcript& transcript) {
    const std::vector<Interval> places = joined_intervals({times.begin(), times.end()});
    std::vector<Word> earlier = words_in(before);
    std::ranges::stable_sort(earlier, {}, [](const Word& word) { return word.time.start; });
    const Timetable timetable(earlier, &Word::time);
    for (Transcript::Segment& segment : transcript.segments) {
        for (Word& word : segment.words) {
            if (intervals_without({word.time}, places) == std::vector{word.time}) continue;
            for (const std::size_t index : timetable.near(word.time, 0)) {
                const Interval own = overlap_of(earlier[index].time, word.time);
                if (own.length() > 0 && !is_mostly_in(own, places) &&
                    spoken_form(earlier[index].text) == spoken_form(word.text))
                    word.time = own;
            }
        }
    }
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
