#include "pipeline/text/hearing.h"

#include <map>

#include "pipeline/text/word_pairs.h"
#include "support/edit_distance.h"
#include "support/pattern.h"
#include "support/text.h"
#include "support/timetable.h"

namespace earful {
namespace {

constexpr Samples word_slack = milliseconds(300);
/// Unrelated talk shares a few words in a hundred, and the worst recognition about half.
constexpr double least_shared = 1.0 / 3;
/// Editors leave out up to this many little words in a row.
constexpr std::size_t most_little_words = 3;
/// No correction is longer than this, and comparing spellings is quadratic.
constexpr std::size_t longest_correction = 200;

// Either side may be only a part of the other, as with one source of a call.
bool share_enough(const TimedWords& written, const TimedWords& heard) {
    constexpr std::ptrdiff_t fewest_telling = 5;
    const bool has_telling_words =
        std::ranges::count(written, false, &TimedWord::is_little) >= fewest_telling;
    const auto counts = [&](const TimedWord& word) {
        return !word.is_remark && !(has_telling_words && word.is_little());
    };
    const auto in_text = std::ranges::count_if(written, counts);
    const auto shared = std::ranges::count_if(
        written, [&](const TimedWord& word) { return counts(word) && word.twin != nullptr; });
    const auto possible =
        std::clamp(std::ranges::count_if(heard, counts), (in_text + 4) / 5, in_text);
    return static_cast<double>(shared) >= least_shared * static_cast<double>(possible);
}

/// By letters, and not by bytes, of which any two letters of most scripts share some.
bool resemble(const std::string& a, const std::string& b) {
    if (std::max(a.size(), b.size()) > longest_correction) return false;
    std::map<std::string_view, char> codes;
    const auto in_codes = [&](const std::string& form) {
        std::string coded;
        for (const std::string_view letter : characters_of(form))
            coded += codes.emplace(letter, static_cast<char>(codes.size())).first->second;
        return coded;
    };
    const std::string first = in_codes(a);
    const std::string second = in_codes(b);
    EditDistance distance(first);
    distance.append(second);
    return 10 * distance.edits() <= 6 * std::max(first.size(), second.size());
}

using WordList = std::vector<const TimedWord*>;

bool has_figure(const TimedWord* word) {
    return word->form.find_first_of("0123456789") != std::string::npos;
}

/// The same number may be in figures on one side and in words on the other.
void drop_numbers(WordList& heard, WordList& written) {
    const auto is_spelt = [](const TimedWord* word) { return is_number_word(word->form); };
    const bool are_heard_in_words = std::ranges::any_of(heard, is_spelt);
    const bool are_written_in_figures = std::ranges::any_of(written, has_figure);
    if (!(are_heard_in_words && are_written_in_figures) &&
        !(std::ranges::any_of(heard, has_figure) && std::ranges::any_of(written, is_spelt)))
        return;
    for (WordList* words : {&heard, &written})
        std::erase_if(*words,
                      [&](const TimedWord* word) { return has_figure(word) || is_spelt(word); });
}

std::string spelling_of(const WordList& words) {
    std::string text;
    for (const TimedWord* word : words) text += word->form;
    return text;
}

/// Of what people type in a name's place, such as "[name]", "M." and "***". Without word times, a
/// note such as "[laughs]" could not be told from one.
std::vector<Interval> times_of_masks(const Document& document) {
    static const Pattern mask(
        R"(\[[^\[\]]{1,80}\]|(?<!\S)(?:(?![AIO])\p{Lu}(?![\p{L}\p{N}-])|[*_#█]{2,}+))");
    std::vector<Interval> times;
    if (!document.transcript()->timed_words) return times;
    for (const TextSpan span : mask.find_all(document.text()))
        times.push_back(document.time_of(span).value_or(Interval()));
    std::ranges::sort(times, {}, &Interval::start);
    return times;
}

/// Judges each run of heard words that the transcript does not have.
class Differences {
public:
    Differences(const Document& document, TimedWords& written)
        : unheard_(without_twins_by_time(written)),
          unheard_times_(unheard_, &TimedWord::time),
          segments_(document.transcript()->segments, &Transcript::Segment::time),
          masks_(times_of_masks(document), std::identity()),
          has_timed_words_(document.transcript()->timed_words) {}

    bool has_text_at(Interval time) const {
        return !segments_.near(time, -time.length() / 4).empty();
    }

    bool has_name_at(Interval time) const {
        return std::ranges::any_of(unheard_times_.near(time, 0), [&](std::size_t index) {
            return unheard_[index]->is_name && !unheard_[index]->is_shouted;
        });
    }

    /// Whether the run is only what an editor tidies away, or has been spelt another way.
    bool is_accounted_for(std::span<const TimedWord> run) const {
        if (std::ranges::any_of(run, &TimedWord::is_marked)) return false;
        const Interval time{run.front().time.start, run.back().time.end};
        std::vector<const TimedWord*> telling;
        std::size_t little = 0;
        for (const TimedWord& word : run) {
            if (!word.is_little()) telling.push_back(&word);
            if (is_common_word(word.form) && !is_filler(word.form)) ++little;
        }
        std::vector<const TimedWord*> stand_ins;
        for (const std::size_t index : unheard_times_.near(time, word_slack))
            stand_ins.push_back(unheard_[index]);
        // A recogniser may take a name for any word, and a pseudonym then stands in its place.
        const auto hides_them = [&](const TimedWord* written) {
            return written->is_name && !written->is_shouted &&
                   are_near(written->time, time, -time.length() / 4) &&
                   std::ranges::none_of(run, [&](const TimedWord& word) {
                       return are_one_name(word.form, written->form);
                   });
        };
        if (std::ranges::any_of(stand_ins, hides_them) &&
            !are_one_name(spelling_of(telling), spelling_of(stand_ins)) &&
            !std::ranges::all_of(run, is_filler, &TimedWord::form))
            return false;
        if (telling.empty()) return little == 0 || may_lack_little(run, little, stand_ins);
        const auto is_marked = [&](std::size_t index) { return unheard_[index]->is_marked; };
        return std::ranges::none_of(unheard_times_.near(time, subtitle_slack), is_marked) &&
               are_respelt(telling, stand_ins);
    }

private:
    /// `run` has only little words, of which `count` are no fillers.
    bool may_lack_little(std::span<const TimedWord> run, std::size_t count,
                         const WordList& stand_ins) const {
        const Interval time{run.front().time.start, run.back().time.end};
        if (!masks_.near(time, -time.length() / 4).empty()) return false;
        if (stand_ins.empty()) return count <= most_little_words && has_text_at(time);
        // "may" and "will" are often names that were heard without their capitals.
        const auto is_exchanged_name = [&](const TimedWord& word) {
            return may_be_name(capitalised(word.form)) &&
                   std::ranges::none_of(stand_ins, [&](const TimedWord* written) {
                       return resemble(word.form, written->form);
                   });
        };
        return std::ranges::none_of(run, is_exchanged_name) && !is_covered_up(run, stand_ins);
    }

    /// Whether a timed word that is nothing like it stands in the run's place, as "someone" may
    /// where "Hugh" is heard as "you".
    bool is_covered_up(std::span<const TimedWord> run, const WordList& stand_ins) const {
        const Interval time{run.front().time.start, run.back().time.end};
        WordList heard;
        for (const TimedWord& word : run) heard.push_back(&word);
        const auto covers_it = [&](const TimedWord* written) {
            const auto is_like_it = [&](const TimedWord& word) {
                return resemble(word.form, written->form);
            };
            return !written->is_little() && !has_figure(written) &&
                   are_near(written->time, time,
                            -std::min(written->time.length(), time.length()) / 2) &&
                   !resemble(spelling_of(heard), written->form) &&
                   std::ranges::none_of(run, is_like_it);
        };
        return has_timed_words_ && std::ranges::any_of(stand_ins, covers_it);
    }

    static bool are_respelt(WordList heard, WordList written) {
        if (are_one_name(spelling_of(heard), spelling_of(written))) return true;
        drop_numbers(heard, written);
        const std::string said = spelling_of(heard);
        const std::string text = spelling_of(written);
        const auto is_written = [&](const TimedWord* word, auto are_alike) {
            return std::ranges::any_of(written, [&](const TimedWord* other) {
                return are_alike(word->form, other->form);
            });
        };
        const auto is_lost_name = [&](const TimedWord* word) {
            return word->has_capital && !is_written(word, are_one_name);
        };
        if (std::ranges::any_of(heard, is_lost_name)) return false;
        if (said.empty() || resemble(said, text)) return true;
        // A name may be heard without its capital, and its pseudonym need not have one either.
        return said.size() <= 2 * text.size() &&
               std::ranges::all_of(heard, [&](auto* word) { return is_written(word, resemble); });
    }

    std::vector<TimedWord*> unheard_;
    Timetable unheard_times_;
    Timetable segments_;
    Timetable masks_;
    bool has_timed_words_;
};

/// A word that is said twice is written once.
bool is_stutter(const TimedWords& heard, std::size_t index) {
    const auto is_same = [&](std::size_t other) {
        return other < heard.size() && heard[other].form == heard[index].form &&
               heard[other].twin != nullptr && !heard[other].twin->is_marked;
    };
    return is_same(index - 1) || is_same(index + 1);
}

/// A recogniser may pass over a name, or take it for a filler. Its pseudonym then differs from
/// nothing.
std::vector<Interval> unheard_names(TimedWords& written, TimedWords& heard) {
    std::vector<TimedWord*> spare = without_twins_by_time(heard);
    std::erase_if(spare, [](const TimedWord* word) { return is_filler(word->form); });
    const Timetable spare_times(spare, &TimedWord::time);
    std::vector<Interval> times;
    for (const TimedWord* word : without_twins_by_time(written)) {
        if (word->is_name && !word->is_shouted && !word->is_marked &&
            spare_times.near(word->time, word_slack).empty())
            times.push_back(word->time);
    }
    return times;
}

}  // namespace

std::vector<Interval> names_unheard_in_all(std::span<const Hearing> hearings) {
    std::map<std::pair<Samples, Samples>, std::size_t> counts;
    for (const Hearing& hearing : hearings) {
        for (const Interval name : hearing.unheard_names) ++counts[{name.start, name.end}];
    }
    std::vector<Interval> names;
    for (const auto& [time, count] : counts) {
        if (count >= hearings.size()) names.push_back({time.first, time.second});
    }
    return names;
}

void tell_of_little_words(std::vector<Interval> times, std::vector<Interval> silences,
                          Observer& observer) {
    constexpr std::size_t most_shown = 5;
    const std::vector<Interval> audible = intervals_without(joined_intervals(std::move(times)),
                                                            joined_intervals(std::move(silences)));
    if (audible.empty()) return;
    std::vector<std::string> shown;
    for (const Interval time : std::span(audible).first(std::min(most_shown, audible.size())))
        shown.push_back(clock_text(to_seconds(time.start)));
    observer.notice(fmt::format(
        R"(little words such as "and" that the text lacks stay audible at {}{}; listen there if you took out a name that sounds like one)",
        join(shown, ", "),
        audible.size() > most_shown
            ? fmt::format(" and {} more places", audible.size() - most_shown)
            : ""));
}

std::string heard_in_part_of(const Transcript& written, const Document& heard) {
    if (written.gate.empty() || written.segments.empty() || !heard.transcript()->timed_words)
        return heard.text();
    std::vector<Interval> times = speech_gaps(written);
    for (const Transcript::Segment& segment : written.segments) times.push_back(segment.time);
    times = joined_intervals(std::move(times));
    std::string said;
    for (const Transcript::Segment& segment : heard.transcript()->segments) {
        for (const Word& word : segment.words) {
            if (are_near(word.time, {times.front().start, times.back().end}, 0)) said += word.text;
        }
    }
    return valid_utf8(said);
}

std::vector<Interval> speech_gaps(const Transcript& transcript) {
    std::vector<Interval> times;
    for (const Transcript::Gap& gap : transcript.gaps) {
        if (gap.reason != gap_reason::damaged && gap.reason != gap_reason::device_lost &&
            gap.reason != gap_reason::asleep && gap.reason != gap_reason::overrun)
            times.push_back(gap.time);
    }
    return times;
}

Hearing compare_hearing(const Document& written, std::span<const Mark> marks, const Document& heard,
                        const RedactionRequest& secrets) {
    TimedWords text = timed_words(written, marks);
    TimedWords speech = timed_words(heard, marks_for(heard, secrets, {}));
    pair_up(text, speech, 0);
    pair_up(text, speech, subtitle_slack);
    Hearing hearing{share_enough(text, speech), {}, {}, {}};
    mark_displaced_names(text, speech);

    const Differences differences(written, text);
    const auto is_missing = [&](std::size_t index) {
        // "Ann and I" is heard as "and and I".
        return index < speech.size() && speech[index].twin == nullptr &&
               (!is_stutter(speech, index) || differences.has_name_at(speech[index].time));
    };
    for (std::size_t first = 0, end = 1; first < speech.size(); first = end++) {
        if (!is_missing(first)) {
            if (const TimedWord* twin = speech[first].twin; twin != nullptr && twin->is_marked)
                hearing.marks.push_back({speech[first].span, "REDACTED", Mark::Cause::listening});
            continue;
        }
        while (is_missing(end) && are_near(speech[end - 1].time, speech[end].time, subtitle_slack))
            ++end;
        const auto run = std::span(speech).first(end).subspan(first);
        if (!differences.is_accounted_for(run)) {
            hearing.marks.push_back({{run.front().span.from, run.back().span.to},
                                     untranscribed_label,
                                     Mark::Cause::listening});
        } else if (std::ranges::all_of(run, &TimedWord::is_little) &&
                   !std::ranges::all_of(run, is_filler, &TimedWord::form)) {
            hearing.little_words.push_back({run.front().time.start, run.back().time.end});
        }
    }
    if (written.transcript()->timed_words) hearing.unheard_names = unheard_names(text, speech);
    hearing.gaps = speech_gaps(*heard.transcript());
    std::erase_if(hearing.gaps, [&](Interval gap) { return differences.has_text_at(gap); });
    return hearing;
}

}  // namespace earful
