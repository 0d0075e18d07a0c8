#include "pipeline/text/word_pairs.h"

#include <deque>
#include <map>

#include "support/pattern.h"
#include "support/text.h"

namespace earful {
namespace {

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

}  // namespace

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

bool are_one_name(const std::string& a, const std::string& b) {
    return a == b || sound_of(a) == sound_of(b);
}

}  // namespace earful
