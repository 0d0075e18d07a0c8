#include "pipeline/text/remains.h"

#include <array>
#include <set>

#include "pipeline/text/hearing.h"
#include "pipeline/text/word_pairs.h"
#include "support/timetable.h"

namespace earful {
namespace {

bool is_beside(std::span<const Interval> silences, Interval time) {
    const auto next =
        std::ranges::lower_bound(silences, time.start - beside_silence, {}, &Interval::end);
    return next != silences.end() && are_near(*next, time, beside_silence);
}

}  // namespace

std::vector<Interval> with_context(std::vector<Interval> silences) {
    constexpr Samples context = milliseconds(3000);
    for (Interval& time : silences) time = {time.start - context, time.end + context};
    return joined_intervals(std::move(silences));
}

std::vector<Mark> remains_beside(std::span<const Interval> silences,
                                 std::span<const std::string> secrets, const Document& written,
                                 std::span<const Mark> marks, const Document& heard) {
    static constexpr std::size_t syllable = 4;  // In bytes.
    const auto ends_of = [](const std::string& form) {
        return std::array{form.substr(0, syllable) + '-',
                          '-' + form.substr(form.size() - std::min(form.size(), syllable))};
    };
    std::set<std::string> ends;
    for (const std::string& term : secrets) {
        for (const PlainWord& word : plain_words(term)) {
            if (is_common_word(word.form)) continue;
            for (std::string& end : ends_of(word.form)) ends.insert(std::move(end));
        }
    }
    std::vector<Mark> remains;
    TimedWords text = timed_words(written, marks);
    TimedWords speech = timed_words(heard, {});
    pair_up(text, speech, 0);
    for (const TimedWord& word : speech) {
        if (word.twin != nullptr && !word.twin->is_marked) continue;
        const auto [start, end] = ends_of(word.form);
        if (!word.is_little() && (ends.contains(start) || ends.contains(end)) &&
            is_beside(silences, word.time))
            remains.push_back({word.span, "REDACTED", Mark::Cause::listening});
    }
    return remains;
}

std::vector<Mark> strays_beside(std::span<const Interval> silences, const Document& written,
                                std::span<const Mark> marks, const Document& heard) {
    TimedWords text = timed_words(written, marks);
    TimedWords speech = timed_words(heard, {});
    pair_up(text, speech, subtitle_slack);
    std::vector<TimedWord*> unheard = without_twins_by_time(text);
    std::erase_if(unheard, [](const TimedWord* word) { return word->is_marked; });
    const Timetable kept(unheard, &TimedWord::time);
    std::vector<Mark> strays;
    for (const TimedWord& word : speech) {
        if (word.twin == nullptr && !word.is_little() && is_beside(silences, word.time) &&
            kept.near(word.time, -word.time.length() / 2).empty())
            strays.push_back({word.span, untranscribed_label, Mark::Cause::listening});
    }
    return strays;
}

}  // namespace earful
