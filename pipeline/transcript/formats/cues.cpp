#include "pipeline/transcript/formats/cues.h"

#include <algorithm>
#include <limits>
#include <map>
#include <utility>

#include "pipeline/transcript/formats/cue_timing.h"
#include "pipeline/transcript/formats/speaker_label.h"
#include "pipeline/transcript/spread_words.h"
#include "support/pattern.h"
#include "support/text.h"

namespace earful {
namespace {

constexpr Samples long_pause = milliseconds(1500);
constexpr Samples audible_pause = milliseconds(300);
constexpr Samples glimpse = milliseconds(1000);
constexpr double impossible = std::numeric_limits<double>::infinity();

/// A word, or whatever else a line may not break within.
struct Unit {
    std::string text;
    Interval time;
    const std::string* speaker = nullptr;
    std::size_t columns = 0;     ///< With the space before it.
    double break_cost = 0;       ///< Of ending a line or a cue after it.
    bool is_overlapped = false;  ///< By another speaker.
    bool ends_segment = false;
    bool ends_language = false;
    bool ends_turn = false;  ///< Another speaker is heard before the next.
    Interval room{};         ///< From the end of the speech before it to the start of the next.
};
using Units = std::span<const Unit>;

std::string label_in(const CueLimits& limits, const std::string& speaker) {
    return limits.shows_labels ? speaker_label(speaker) : "";
}

double cost_of_breaking(const Unit& unit, const Unit& next) {
    if (ends_sentence(unit.text)) return 0;
    if (ends_clause(unit.text)) return 1;
    if (next.time.start - unit.time.end >= audible_pause) return 2;
    if (unit.ends_segment) return 2.5;
    if (starts_unspaced(next.text)) {
        // Japanese phrases end in hiragana, and the next mostly starts in another script.
        return is_hiragana(trim(unit.text)) && !is_hiragana(next.text) ? 3 : 6;
    }
    static const Pattern clause(
        "(?i)^ (?:and|but|or|so|because|although|though|while|when|where|which|who|that|if|unless|"
        "until|since)$");
    static const Pattern leaning(
        "(?i)^ (?:an?|the|my|your|our|their|its|of|to|and|but|or|I|mrs?\\.|dr\\.)$");
    if (leaning.is_in(unit.text)) return 6;
    if (clause.is_in(next.text)) return 2.5;
    return unit.columns <= 4 ? 5 : 4;  // Articles and prepositions belong with what follows.
}

/// "[PERSON 1]" is read as one word.
void join_numbered_labels(std::vector<Word>& words) {
    static const Pattern start(R"(\[\p{Lu}++$)");
    std::vector<Word> joined;
    for (Word& word : words) {
        if (word.text.find(']') == std::string::npos || joined.empty() ||
            !start.is_in(joined.back().text)) {
            joined.push_back(std::move(word));
            continue;
        }
        joined.back().text += word.text;
        joined.back().time.end = word.time.end;
    }
    words = std::move(joined);
}

/// One speaker's after another's.
std::vector<Unit> units_of(const Transcript& transcript, const CueLimits& limits) {
    std::map<std::string, std::vector<const Transcript::Segment*>> by_speaker;
    for (const auto& segment : transcript.segments) by_speaker[segment.speaker].push_back(&segment);
    std::vector<const Transcript::Segment*> segments;
    for (const auto& [speaker, own] : by_speaker)
        segments.insert(segments.end(), own.begin(), own.end());

    std::vector<Unit> units;
    for (std::string_view language; const auto* one : segments) {
        const Transcript::Segment& segment = *one;
        if (std::exchange(language, segment.language) != segment.language && !units.empty())
            units.back().ends_language = true;
        // With only one line, each word may have to stand beside the label.
        const std::size_t label =
            limits.lines > 1 ? 0 : columns_of(label_in(limits, segment.speaker));
        const std::size_t room = limits.columns - std::min(limits.columns - 2, label);
        std::vector<Word> words = spread_words(segment.text, segment.time, segment.words);
        join_numbered_labels(words);
        if (!words.empty()) {  // Someone may have given the segment more time than its words take.
            words.front().time.start = std::min(words.front().time.start, segment.time.start);
            words.back().time.end = std::max(words.back().time.end, segment.time.end);
        }
        for (const Word& word : words) {
            const std::string plain = as_continuation(word.text);
            for (std::string_view rest = plain; !trim(rest).empty();) {
                const auto part = clip_to_columns(rest, room + (rest.starts_with(' ') ? 1 : 0));
                units.push_back({std::string(part), word.time, &segment.speaker, columns_of(part)});
                rest.remove_prefix(part.size());
            }
        }
        if (!units.empty()) units.back().ends_segment = true;
    }
    for (std::size_t i = 0; i + 1 < units.size(); ++i)
        units[i].break_cost = cost_of_breaking(units[i], units[i + 1]);

    return units;
}

void mark_turns(std::vector<Unit>& units) {
    std::vector<Unit*> by_time;
    by_time.reserve(units.size());
    for (Unit& unit : units) by_time.push_back(&unit);
    std::ranges::stable_sort(by_time, {}, [](const Unit* unit) { return unit->time.start; });
    Unit* latest = nullptr;  // To end, so far.
    for (Unit* unit : by_time) {
        unit->room = {latest != nullptr ? latest->time.end : 0,
                      std::numeric_limits<Samples>::max() / 2};
        if (latest != nullptr) latest->room.end = std::min(latest->room.end, unit->time.start);
        if (latest != nullptr && *latest->speaker != *unit->speaker) {
            const bool overlaps = unit->time.start < latest->time.end;
            latest->ends_turn = latest->ends_turn || !overlaps;
            if (overlaps) latest->is_overlapped = unit->is_overlapped = true;
        }
        if (latest == nullptr || unit->time.end >= latest->time.end) latest = unit;
    }
}

std::size_t width_of(Units line) {
    std::size_t columns = 0;
    for (const Unit& unit : line) columns += unit.columns;
    return columns - (line.front().text.starts_with(' ') ? 1 : 0);
}

struct Layout {
    double cost = impossible;
    std::vector<std::size_t> sizes;  ///< Of each line, in units.
};

/// On as few lines as will hold them. The last two are balanced.
Layout lay_out(Units units, const CueLimits& limits) {
    std::size_t taken = columns_of(label_in(limits, *units.front().speaker));
    Layout layout;
    if (limits.lines > 1 && taken > 0 && taken + width_of(units.first(1)) > limits.columns) {
        layout.sizes.push_back(0);  // The label has a line to itself.
        taken = 0;
    }
    while (units.size() > 1 && taken + width_of(units) > limits.columns) {
        if (layout.sizes.size() + 2 > limits.lines) return {};
        std::size_t fullest = 1;
        std::size_t best = 0;
        for (std::size_t size = 1; size < units.size(); ++size) {
            const std::size_t upper = taken + width_of(units.first(size));
            if (upper > limits.columns && size > 1) break;
            fullest = size;
            const std::size_t lower = width_of(units.subspan(size));
            const double imbalance =
                static_cast<double>(std::max(upper, lower) - std::min(upper, lower)) /
                static_cast<double>(limits.columns);
            const double cost = 0.3 * units[size - 1].break_cost + 1.5 * imbalance;
            if (lower > limits.columns || cost >= layout.cost) continue;
            layout.cost = cost;
            best = size;
        }
        layout.sizes.push_back(best > 0 ? best : fullest);
        units = units.subspan(layout.sizes.back());
        taken = 0;
    }
    if (layout.sizes.empty()) layout.cost = 0;
    layout.cost = std::min(layout.cost, 3.0);
    layout.sizes.push_back(units.size());
    return layout;
}

/// By what share it needs more time than there is between its neighbours' speech.
double rush_of(Units units, const ReadingPace& pace) {
    // A pause may be needed by the cues on both sides.
    const Samples from = (units.front().room.start + units.front().time.start) / 2;
    const Samples room = std::max(units.back().room.end, units.back().time.end) - from - pace.gap;
    const auto needed = static_cast<double>(pace.time_for(width_of(units)));
    return std::max(0.0, 1 - static_cast<double>(room) / needed);
}

double cost_of_cue(Units units, CueLimits limits) {
    // Leaves room in the cue for the other speaker.
    if (std::ranges::any_of(units, &Unit::is_overlapped)) limits.lines = (limits.lines + 1) / 2;
    const Samples duration = units.back().time.end - units.front().time.start;
    if (units.size() > 1 && duration > limits.duration) return impossible;
    const auto sentences = std::count_if(units.begin(), units.end() - 1,
                                         [](const Unit& unit) { return unit.break_cost == 0; });
    const bool is_scrap = duration < glimpse || width_of(units) < limits.columns / 4;
    return 1.5 + 0.8 * static_cast<double>(sentences) + (is_scrap ? 1.5 : 0) +
           (limits.reading ? 10 * rush_of(units, *limits.reading) : 0) + units.back().break_cost +
           lay_out(units, limits).cost;
}

bool must_break(const Unit& unit, const Unit& next, const CueLimits& limits) {
    return (limits.keeps_segments && unit.ends_segment) || unit.ends_language ||
           *unit.speaker != *next.speaker ||
           (unit.ends_turn && !unit.is_overlapped && !next.is_overlapped) ||
           next.time.start - unit.time.end >= long_pause;
}

Cue make_cue(Units units, const CueLimits& limits) {
    Cue cue{{units.front().time.start, units.back().time.end}, {}};
    std::string label = label_in(limits, *units.front().speaker);
    for (const std::size_t size : lay_out(units, limits).sizes) {
        std::string line;
        for (const Unit& unit : units.first(size)) line += unit.text;
        cue.lines.emplace_back(trim(std::exchange(label, "") + std::string(trim(line))));
        cue.speakers.push_back(*units.front().speaker);
        units = units.subspan(size);
    }
    return cue;
}

/// A cue, and whose it is.
using Turn = std::pair<Cue, const std::string*>;

/// Puts turns in order. Those of people who talk at once share a cue where it has the room.
std::vector<Cue> interleave(std::vector<Turn> turns, const CueLimits& limits) {
    for (std::size_t i = 1; i < turns.size(); ++i) {
        Samples& start = turns[i].first.time.start;
        if (*turns[i].second == *turns[i - 1].second)
            start = std::max(start, turns[i - 1].first.time.start);
    }
    std::ranges::stable_sort(turns, {}, [](const Turn& turn) { return turn.first.time.start; });
    std::vector<Cue> cues;
    const std::string* last_speaker = nullptr;
    for (auto& [cue, speaker] : turns) {
        const std::string* other = std::exchange(last_speaker, speaker);
        if (other == nullptr || *other == *speaker ||
            cue.time.start + audible_pause > cues.back().time.end ||
            cues.back().lines.size() + cue.lines.size() > limits.lines ||
            cue.time.end - cues.back().time.start > limits.duration) {
            cues.push_back(std::move(cue));
            continue;
        }
        cues.back().time.end = std::max(cues.back().time.end, cue.time.end);
        std::ranges::move(cue.lines, std::back_inserter(cues.back().lines));
        std::ranges::move(cue.speakers, std::back_inserter(cues.back().speakers));
    }
    return cues;
}

}  // namespace

std::vector<Cue> make_cues(const Transcript& transcript, const CueLimits& limits) {
    std::vector<Unit> units = units_of(transcript, limits);
    mark_turns(units);
    // The least cost of the units from each one on, and the size of the cue that starts there.
    std::vector<double> costs(units.size() + 1);
    std::vector<std::size_t> sizes(units.size(), 1);
    for (std::size_t first = units.size(); first-- > 0;) {
        costs[first] = impossible;
        for (std::size_t size = 1;
             first + size <= units.size() && size <= limits.columns * limits.lines; ++size) {
            if (size > 1 && must_break(units[first + size - 2], units[first + size - 1], limits))
                break;
            const double own = cost_of_cue(Units(units).subspan(first, size), limits);
            if (own == impossible) break;
            if (own + costs[first + size] >= costs[first]) continue;
            costs[first] = own + costs[first + size];
            sizes[first] = size;
        }
    }
    std::vector<Turn> turns;
    for (std::size_t first = 0; first < units.size(); first += sizes[first])
        turns.emplace_back(make_cue(Units(units).subspan(first, sizes[first]), limits),
                           units[first].speaker);
    std::vector<Cue> cues = interleave(std::move(turns), limits);
    time_cues(cues, transcript.duration / milliseconds(1) * milliseconds(1), limits);
    return cues;
}

}  // namespace earful
