#include "pipeline/routing/numbers.h"

#include <algorithm>
#include <map>

#include "support/pattern.h"
#include "support/text.h"

namespace earful::routing {
namespace {

constexpr float doubtful = 0.3F;
constexpr float sure_digit = 0.8F;
constexpr Samples shortest_helping = milliseconds(1400);
constexpr Samples longest_helping = milliseconds(2800);
/// A word may be timed this much after its sound starts.
constexpr Samples lateness = milliseconds(250);
constexpr Samples shortest_digit = milliseconds(100);
/// The review would take a longer one for speech that was skipped.
constexpr Samples longest_digit = milliseconds(600);

/// Words from `first` to before `last`.
struct DigitRun {
    std::size_t first = 0;
    std::size_t last = 0;
    std::string digits;

    bool is_string() const { return last - first >= 3 || digits.size() >= 7; }
};

std::vector<DigitRun> digit_runs(std::span<const Word> words) {
    std::vector<DigitRun> runs;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string digits = digits_of(words[i]);
        if (digits.empty()) continue;
        if (runs.empty() || runs.back().last != i) runs.push_back({i, i, ""});
        ++runs.back().last;
        runs.back().digits += digits;
    }
    return runs;
}

std::string digits_in(const Opinion& opinion) {
    std::string digits;
    for (const Word& word : opinion.words) digits += digits_of(word);
    return digits;
}

/// From the word before the run to the word after it, so that digits which were lost lie inside.
Passage room_of(const DigitRun& run, const Passage& passage, std::span<const Word> words) {
    const auto border_before = [&](std::size_t next) {
        const Samples start = words[next].time.start;
        return passage.quietest_in({std::max(words[next - 1].time.start, start - lateness), start});
    };
    Interval room = passage.time();
    if (run.last < words.size()) room.end = border_before(run.last);
    if (run.first > 0) {
        room.start = border_before(run.first);
        // Whole stretches between the two words have no others.
        const auto next = std::ranges::find_if(passage.stretches(), [&](Interval stretch) {
            return stretch.start >= words[run.first - 1].time.end;
        });
        if (next != passage.stretches().end()) room.start = std::min(room.start, next->start);
    }
    return passage.within({room.start, std::max(room.start, room.end)});
}

std::vector<Passage> helpings_of(const Passage& room) {
    std::vector<Passage> helpings;
    Samples start = room.time().start;
    for (Samples from = room.spoken().start; room.spoken().end - from > longest_helping;
         from = start) {
        const Samples latest =
            std::min(from + longest_helping, room.spoken().end - shortest_helping / 2);
        const Samples cut = room.quietest_in({from + shortest_helping, latest});
        helpings.push_back(room.within({std::exchange(start, cut), cut}));
    }
    helpings.push_back(room.within({start, room.time().end}));
    std::erase_if(helpings,
                  [&](const Passage& one) { return room.speech_within(one.time()) == 0; });
    return helpings;
}

/// Its digits, with the speech shared among them: in a short clip, models time words too early.
Opinion digits_heard(const Inquiry& inquiry, Member& member, const Passage& helping,
                     const std::string& language) {
    Opinion opinion = inquiry.ask(member, helping.trimmed(), language);
    std::erase_if(opinion.words, [](const Word& word) { return digits_of(word).empty(); });
    const auto [start, end] = helping.spoken();
    const auto count = std::ssize(opinion.words);
    for (Samples i = 0; Word & word : opinion.words) {
        const Samples own = start + (end - start) * i++ / count;
        word.move_to({own, own + std::min((end - start) / count, longest_digit)});
    }
    return opinion;
}

/// Each helping was written as a sentence. The whole takes the capital and the stop of `original`.
void punctuate_as(std::span<const Word> original, std::span<Word> words) {
    static const Pattern marks(R"([\p{P}\s]+$)");
    static const Pattern capital(R"(\p{Lu})");
    if (words.empty()) return;
    const std::string last = valid_utf8(original.back().text);
    const auto ending = marks.find_all(last);
    for (Word& word : words) {
        const bool keeps_case =
            &word == words.data() && capital.is_in(valid_utf8(original.front().text));
        word.text = keeps_case ? marks.replaced(valid_utf8(word.text), [](auto) { return ""; })
                               : ' ' + spoken_form(word.text);
    }
    if (!ending.empty()) words.back().text += ending.front().in(last);
}

/// What should stand in place of `first`.
Opinion settled(const Inquiry& inquiry, const Passage& room, Opinion first) {
    const std::string language = first.words.front().author->language;
    const std::vector<Passage> helpings = helpings_of(room);
    std::vector<Opinion> own;
    std::string digits;
    for (const Passage& helping : helpings)
        digits += digits_in(
            own.emplace_back(digits_heard(inquiry, inquiry.team.first(), helping, language)));
    // The first model may count on past the last digit, and do so each time that it is asked.
    const bool ends_surely = first.words.back().probability >= sure_digit;
    if (ends_surely && digits == digits_in(first)) return first;

    Opinion again;
    Opinion third;
    Member* listener = inquiry.team.listener();
    for (std::size_t i = 0; i < helpings.size(); ++i) {
        const Opinion other = listener != nullptr && listener->knows(language)
                                  ? digits_heard(inquiry, *listener, helpings[i], language)
                                  : Opinion();
        // In a helping the first model may drop a digit, and the listener may loop.
        const bool has_dropped =
            digits_in(other).size() == digits_in(own[i]).size() + 1 && !other.has_looped;
        again.append(has_dropped ? other : own[i]);
        third.append(other);
    }
    if (digits_in(third) == digits_in(first) ||
        (ends_surely && digits_in(again) == digits_in(first)))
        return first;
    punctuate_as(first.words, again.words);
    if (digits_in(third) == digits_in(again) && !again.words.empty()) return again;

    Opinion best = first.longest_hole(room) > again.longest_hole(room) + lateness ? again : first;
    for (Word& word : best.words) word.probability = std::min(word.probability, doubtful);
    return best;
}

}  // namespace

std::string digits_of(const Word& word) {
    static const std::map<std::string, char> names = [] {
        std::map<std::string, char> all;
        const auto listed = split(
            "zero one two three four five six seven eight nine "
            "null eins zwei drei vier fünf sechs sieben acht neun "
            "cero uno dos tres cuatro cinco seis siete ocho nueve "
            "zéro un deux trois quatre cinq six sept huit neuf "
            "zero uno due tre quattro cinque sei sette otto nove "
            "nul één twee drie vier vijf zes zeven acht negen "
            "zero hum dois três quatro cinco seis sete oito nove "
            "ноль один два три четыре пять шесть семь восемь девять",
            ' ');
        for (std::size_t i = 0; i < listed.size(); ++i)
            all.emplace(spoken_form(listed[i]), static_cast<char>('0' + i % 10));
        return all;
    }();
    // An amount has a value, by which the model keeps count.
    static const Pattern amount(R"([$€£%]|\d[.,]\d)");
    const std::string form = spoken_form(word.text);
    if (const auto found = names.find(form); found != names.end()) return {found->second};
    const bool is_figures = form.find_first_not_of("0123456789") == std::string::npos;
    return is_figures && !amount.is_in(valid_utf8(word.text)) ? form : "";
}

void check_numbers(const Inquiry& inquiry, const Passage& passage, Opinion& opinion) {
    std::vector<Word>& words = opinion.words;
    // The first model may carry a repeat on into the last instant, where no digit has room.
    if (words.size() > 2 && !digits_of(words.back()).empty() &&
        digits_of(words.back()) == digits_of(words[words.size() - 2]) &&
        words.back().time.start > passage.spoken().end - shortest_digit)
        words.pop_back();
    std::vector<DigitRun> runs = digit_runs(words);
    std::ranges::reverse(runs);  // So that a change moves none that are still to come.
    for (const DigitRun& run : runs) {
        const auto first = words.begin() + static_cast<std::ptrdiff_t>(run.first);
        const auto last = words.begin() + static_cast<std::ptrdiff_t>(run.last);
        if (last - first < 2 && !run.is_string()) continue;
        const Passage room = room_of(run, passage, words);
        Opinion number{{first, last}};
        if (!run.is_string() && number.longest_hole(room) < shortest_helping) continue;
        if (first->author->model != inquiry.team.first().name() || room.time().length() == 0)
            continue;
        number = settled(inquiry, room, std::move(number));
        words.insert(words.erase(first, last), number.words.begin(), number.words.end());
    }
}

std::vector<Samples> doubtful_numbers(std::span<const Word> words) {
    std::vector<Samples> starts;
    for (const DigitRun& run : digit_runs(words)) {
        const auto own = words.first(run.last).subspan(run.first);
        if (run.digits.size() >= 3 &&
            std::ranges::all_of(own, [](const Word& word) { return word.probability <= doubtful; }))
            starts.push_back(own.front().time.start);
    }
    return starts;
}

}  // namespace earful::routing
