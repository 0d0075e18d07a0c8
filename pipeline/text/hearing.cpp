#include "pipeline/text/hearing.h"

#include <deque>
#include <map>
#include <set>

#include "pipeline/transcript/wording.h"
#include "support/edit_distance.h"
#include "support/pattern.h"
#include "support/text.h"

namespace earful {
namespace {

/// Subtitles come up about this early or late at the most.
constexpr Samples subtitle_slack = milliseconds(1500);
constexpr Samples word_slack = milliseconds(300);
/// Unrelated talk shares a few words in a hundred, and the worst recognition about half.
constexpr double least_shared = 1.0 / 3;
/// Editors leave out up to this many little words in a row.
constexpr std::size_t most_little_words = 3;
/// No correction is longer than this, and comparing spellings is quadratic.
constexpr std::size_t longest_correction = 200;

struct TimedWord {
    TextSpan span;
    std::string form;
    Interval time;
    bool is_marked = false;
    /// It stands in brackets, as "[inaudible]" or "[PERSON]" does, so it spells nothing spoken.
    bool is_remark = false;
    bool has_capital = false;
    /// It is spelt as a name may be, or its capital cannot be that of a sentence's start.
    bool is_name = false;
    bool is_shouted = false;          ///< It is all in capitals, as some captions are.
    const TimedWord* twin = nullptr;  ///< In the other text.

    bool is_little() const {
        return !is_name &&
               (is_common_word(form) || is_filler(form) || (form.size() == 1 && form[0] > '9'));
    }
};
using TimedWords = std::vector<TimedWord>;

bool are_near(Interval a, Interval b, Samples slack) {
    return a.start - slack <= b.end && b.start - slack <= a.end;
}

/// `spans` are in order.
template <class Spans, class Projection>
bool touches(const Spans& spans, Projection span_of, TextSpan span) {
    const auto first = std::ranges::partition_point(
        spans, [&](TextSpan one) { return one.to <= span.from; }, span_of);
    return first != spans.end() && std::invoke(span_of, *first).overlaps(span);
}

/// A style may write a title in short.
std::string without_short_title(std::string form) {
    if (form == "mr") return "mister";
    if (form == "mrs") return "missus";
    return form == "dr" ? "doctor" : std::move(form);
}

TimedWords timed_words(const Document& document, std::span<const Mark> marks) {
    static const Pattern remark(R"(\[[^\[\]]{1,80}\])");
    static const Pattern capital(R"(^\p{Lu})");
    static const Pattern name(R"((?<=[\p{L},] )\p{Lu}\p{Ll})");
    // After a title even "Oh" is a name.
    static const Pattern titled(R"(\b(?:Mrs?|Ms|Dr|Prof|Mister|Missus|Miss|Doctor)\.? \K\p{Lu})");
    static const Pattern small_letter(R"(\p{Ll})");
    const std::vector<TextSpan> names = name.find_all(document.text());
    const std::vector<TextSpan> surnames = titled.find_all(document.text());
    const std::vector<TextSpan> remarks = remark.find_all(document.text());
    TimedWords words;
    for (const PlainWord& word : plain_words(document.text())) {
        const std::string_view spelling = word.span.in(document.text());
        const bool has_capital = capital.is_in(spelling);
        words.push_back({word.span, without_short_title(word.form),
                         document.time_of(word.span).value(),
                         touches(marks, &Mark::span, word.span),
                         touches(remarks, std::identity(), word.span), has_capital,
                         (has_capital && may_be_name(spelling)) ||
                             touches(surnames, std::identity(), word.span) ||
                             (!is_filler(word.form) && touches(names, std::identity(), word.span)),
                         !small_letter.is_in(spelling)});
    }
    return words;
}

std::vector<TimedWord*> without_twins_by_time(TimedWords& words) {
    std::vector<TimedWord*> found;
    for (TimedWord& word : words) {
        if (word.twin == nullptr && !word.is_remark) found.push_back(&word);
    }
    std::ranges::stable_sort(found, {}, [](const TimedWord* word) { return word->time.start; });
    return found;
}

/// By spelling and time, and not by order, which differs where people talk at once.
void pair_up(TimedWords& written, TimedWords& heard, Samples slack) {
    std::map<std::string_view, std::deque<TimedWord*>> waiting;
    for (TimedWord* word : without_twins_by_time(written)) waiting[word->form].push_back(word);
    for (TimedWord* word : without_twins_by_time(heard)) {
        auto& same = waiting[word->form];
        while (!same.empty() && same.front()->time.end + slack <= word->time.start)
            same.pop_front();
        if (same.empty() || same.front()->time.start - slack >= word->time.end) continue;
        word->twin = same.front();
        same.front()->twin = word;
        same.pop_front();
    }
}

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

/// Finds those of some stretches that lie near a time.
class Timetable {
public:
    explicit Timetable(std::vector<Interval> times) : times_(std::move(times)) {
        for (const Interval time : times_)
            reach_.push_back(std::max(time.end, reach_.empty() ? 0 : reach_.back()));
    }

    /// Their indices. The stretches were in the order of their starts.
    std::vector<std::size_t> near(Interval time, Samples slack) const {
        std::vector<std::size_t> found;
        for (auto index = static_cast<std::size_t>(
                 std::ranges::lower_bound(reach_, time.start - slack) - reach_.begin());
             index < times_.size() && times_[index].start - slack <= time.end &&
             found.size() < longest_correction;
             ++index) {
            if (are_near(times_[index], time, slack)) found.push_back(index);
        }
        return found;
    }

private:
    std::vector<Interval> times_;
    std::vector<Samples> reach_;  ///< The latest end so far.
};

template <class Items, class Time>
Timetable timetable_of(const Items& items, Time time_of) {
    std::vector<Interval> times;
    times.reserve(items.size());
    for (const auto& item : items) times.push_back(std::invoke(time_of, item));
    return Timetable(std::move(times));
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

/// Without the differences of spelling that cannot be heard, as between Sara and Sarah.
std::string sound_of(const std::string& form) {
    static const Pattern unheard(R"((\p{L})(?=\1)|(?<=[aeiouy])h(?![aeiouy])|c(?=k))");
    std::string sound = unheard.replaced(form, [](auto) { return ""; });
    std::ranges::replace(sound, 'y', 'i');
    return sound;
}

/// A pseudonym may differ from its name by one letter. If they sound the same, the sound tells no
/// more than the text.
bool are_one_name(const std::string& a, const std::string& b) {
    return a == b || sound_of(a) == sound_of(b);
}

/// How a paired word's place in the text fits that of the nearest paired word on one side.
enum class Fit : std::uint8_t { unknown, exact, loose, distant, reversed };

/// `side` is 1 for the words after it, and -1 for those before.
Fit fit_of(const TimedWords& heard, std::size_t index, std::ptrdiff_t side) {
    constexpr std::ptrdiff_t reach = 3;  // In words, for which an editor may have added as many.
    for (std::ptrdiff_t distance = 1; distance <= reach; ++distance) {
        const std::size_t other = index + static_cast<std::size_t>(side * distance);
        if (other >= heard.size()) break;
        if (heard[other].twin == nullptr) continue;
        const std::ptrdiff_t in_text = side * (heard[other].twin - heard[index].twin);
        if (in_text < 0) return Fit::reversed;
        if (in_text <= distance) return Fit::exact;
        return in_text <= distance + reach ? Fit::loose : Fit::distant;
    }
    return Fit::unknown;
}

/// Whether the text has it elsewhere than between its neighbours.
bool is_out_of_place(const TimedWords& heard, std::size_t index) {
    const Fit before = fit_of(heard, index, -1);
    const Fit after = fit_of(heard, index, 1);
    const auto either = [&](Fit fit) { return before == fit || after == fit; };
    return !either(Fit::exact) &&
           (either(Fit::reversed) || (either(Fit::distant) && !either(Fit::loose)));
}

/// A pseudonym may be the real name of someone who is spoken of nearby, and is then paired with the
/// wrong word. This marks each heard name in whose place, by its neighbours, the text has another,
/// or none.
void mark_displaced_names(const TimedWords& written, TimedWords& heard) {
    const auto place_of = [&](const TimedWord& word) {
        return static_cast<std::size_t>(word.twin - written.data());
    };
    for (std::size_t i = 0; i < heard.size(); ++i) {
        TimedWord& name = heard[i];
        if (name.twin == nullptr || !name.is_name) continue;
        std::vector<std::size_t> places;
        if (i > 0 && heard[i - 1].twin != nullptr) places.push_back(place_of(heard[i - 1]) + 1);
        if (i + 1 < heard.size() && heard[i + 1].twin != nullptr)
            places.push_back(place_of(heard[i + 1]) - 1);
        const auto holds_another = [&](std::size_t place) {
            return place < written.size() && written[place].is_name &&
                   !are_one_name(written[place].form, name.form);
        };
        const bool is_replaced = !places.empty() && std::ranges::all_of(places, holds_another);
        if (!is_replaced && !is_out_of_place(heard, i)) continue;
        name.twin = nullptr;
        name.is_marked = true;
    }
}

using WordList = std::vector<const TimedWord*>;

/// The same number may be in figures on one side and in words on the other.
void drop_numbers(WordList& heard, WordList& written) {
    const auto has_figure = [](const TimedWord* word) {
        return word->form.find_first_of("0123456789") != std::string::npos;
    };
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
          unheard_times_(timetable_of(unheard_, &TimedWord::time)),
          segments_(timetable_of(document.transcript()->segments, &Transcript::Segment::time)),
          masks_(times_of_masks(document)) {}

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
        return std::ranges::none_of(run, is_exchanged_name);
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
    const Timetable spare_times = timetable_of(spare, &TimedWord::time);
    std::vector<Interval> times;
    for (const TimedWord* word : without_twins_by_time(written)) {
        if (word->is_name && !word->is_shouted && !word->is_marked &&
            spare_times.near(word->time, word_slack).empty())
            times.push_back(word->time);
    }
    return times;
}

}  // namespace

std::vector<Mark> remains_of(const RedactionRequest& secrets, const Document& written,
                             std::span<const Mark> marks, const Document& heard,
                             const std::function<bool(Interval)>& is_wanted) {
    static constexpr std::size_t syllable = 4;  // In bytes.
    const auto ends_of = [](const std::string& form) {
        return std::array{form.substr(0, syllable) + '-',
                          '-' + form.substr(form.size() - std::min(form.size(), syllable))};
    };
    std::set<std::string> ends;
    for (const std::string& term : secrets.terms) {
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
            is_wanted(word.time))
            remains.push_back({word.span, "REDACTED", Mark::Cause::listening});
    }
    return remains;
}

std::vector<Mark> strays_in(const Document& written, std::span<const Mark> marks,
                            const Document& heard, const std::function<bool(Interval)>& is_wanted) {
    TimedWords text = timed_words(written, marks);
    TimedWords speech = timed_words(heard, {});
    pair_up(text, speech, subtitle_slack);
    std::vector<TimedWord*> unheard = without_twins_by_time(text);
    std::erase_if(unheard, [](const TimedWord* word) { return word->is_marked; });
    const Timetable kept = timetable_of(unheard, &TimedWord::time);
    std::vector<Mark> strays;
    for (const TimedWord& word : speech) {
        if (word.twin == nullptr && !word.is_little() && is_wanted(word.time) &&
            kept.near(word.time, -word.time.length() / 2).empty())
            strays.push_back({word.span, untranscribed_label, Mark::Cause::listening});
    }
    return strays;
}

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
        if (!differences.is_accounted_for(std::span(speech).first(end).subspan(first)))
            hearing.marks.push_back({{speech[first].span.from, speech[end - 1].span.to},
                                     untranscribed_label,
                                     Mark::Cause::listening});
    }
    if (written.transcript()->timed_words) hearing.unheard_names = unheard_names(text, speech);
    hearing.gaps = speech_gaps(*heard.transcript());
    std::erase_if(hearing.gaps, [&](Interval gap) { return differences.has_text_at(gap); });
    return hearing;
}

}  // namespace earful
