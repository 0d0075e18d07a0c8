#include "pipeline/files/window_text.h"

#include <algorithm>
#include <utility>

#include "pipeline/routing/numbers.h"
#include "support/text.h"

namespace earful {
namespace {

/// The longest that anyone takes over a word. Alignment leaves no time unclaimed, so a word that is
/// longer has swallowed speech that the recogniser skipped.
Samples longest_saying(const Word& word) {
    const std::string said = spoken_form(word.text);
    const auto digits = std::ranges::count_if(said, [](char c) { return c >= '0' && c <= '9'; });
    return milliseconds(400 + 80 * static_cast<Samples>(columns_of(said)) + 300 * digits);
}

}  // namespace

WindowText::WindowText(const Window& window, bool timed) : window_(&window), timed_(timed) {}

PieceRun WindowText::home_of(Interval time, PieceRun within) const {
    // The piece that it overlaps most, or else lies nearest to.
    std::size_t best = within.first;
    const auto overlap = [&](std::size_t piece) {
        const Interval speech = window_->speech_of(piece);
        return std::min(speech.end, time.end) - std::max(speech.start, time.start);
    };
    for (std::size_t piece = within.first; piece < within.last; ++piece) {
        if (overlap(piece) >= overlap(best)) best = piece;
    }
    PieceRun home{best, best + 1};
    const auto is_reached = [&](std::size_t piece) {
        return 2 * overlap(piece) > window_->speech_of(piece).length();
    };
    while (!timed_ && home.first > within.first && is_reached(home.first - 1)) --home.first;
    while (!timed_ && home.last < within.last && is_reached(home.last)) ++home.last;
    return home;
}

void WindowText::replace(PieceRun run, std::vector<Phrase> phrases, const std::string& language) {
    Entries before;
    Entries after;
    for (Entry& entry : entries_) {
        if (entry.home.last <= run.first)
            before.push_back(std::move(entry));
        else if (entry.home.first >= run.last)
            after.push_back(std::move(entry));
    }
    const Samples origin = window_->time_of(run).start;
    const auto moved = [&](Interval time) {
        return Interval{origin + time.start, origin + time.end};
    };
    Entries fresh;
    for (Phrase& phrase : phrases) {
        for (bool is_first = true; Word & word : phrase.words) {
            word.time = moved(word.time);
            const PieceRun home = home_of(timed_ ? word.time : moved(phrase.time), run);
            Authorship author = word.author ? *word.author : Authorship{"", language};
            fresh.push_back(
                {std::move(word), home, std::move(author), std::exchange(is_first, false)});
        }
    }
    if (timed_) drop_doubles(before, fresh, after);

    entries_ = std::move(before);
    entries_.insert(entries_.end(), fresh.begin(), fresh.end());
    entries_.insert(entries_.end(), after.begin(), after.end());
}

// A neighbour's last or first words may really have been said in the run. They are taken for that
// only if the neighbour has others, since a word may also be said twice.
void WindowText::drop_doubles(Entries& before, const Entries& fresh, Entries& after) {
    const auto same = [](const Entry& a, const Entry& b) {
        return spoken_form(a.word.text) == spoken_form(b.word.text) &&
               !routing::is_counted_digit(a.word);
    };
    const auto has_others = [](const auto& edge, const auto& end, std::ptrdiff_t count) {
        return end - edge > count && edge[count].home == edge->home;
    };
    const auto most = static_cast<std::ptrdiff_t>(std::min(most_strays, fresh.size()));
    for (auto count = most; count > 0; --count) {
        if (has_others(before.rbegin(), before.rend(), count) &&
            std::equal(before.end() - count, before.end(), fresh.begin(), same)) {
            before.erase(before.end() - count, before.end());
            break;
        }
    }
    for (auto count = most; count > 0; --count) {
        if (has_others(after.begin(), after.end(), count) &&
            std::equal(fresh.end() - count, fresh.end(), after.begin(), same)) {
            after.erase(after.begin(), after.begin() + count);
            break;
        }
    }
}

std::vector<Word> WindowText::words_in(PieceRun run) const {
    std::vector<Word> words;
    for (const Entry& entry : entries_) {
        if (entry.home.overlaps(run)) words.push_back(entry.word);
    }
    return words;
}

bool WindowText::has_words(std::size_t piece) const {
    return std::ranges::any_of(entries_, [&](const Entry& entry) {
        return entry.home.overlaps({piece, piece + 1});
    });
}

PieceRun WindowText::widened(PieceRun run) const {
    for (PieceRun narrower{}; narrower != run;) {
        narrower = run;
        for (const Entry& entry : entries_) {
            if (entry.home.overlaps(run))
                run = {std::min(run.first, entry.home.first), std::max(run.last, entry.home.last)};
        }
    }
    return run;
}

std::vector<WindowText::Hole> WindowText::holes() const {
    std::vector<Hole> found;
    const auto note = [&](Interval time, Samples explained) {
        const Samples speech = window_->speech_within(time) - explained;
        if (speech <= 0) return;
        if (found.empty() || found.back().time.end < time.start)
            return found.push_back({time, speech});
        found.back() = {{found.back().time.start, time.end}, found.back().speech + speech};
    };
    Samples covered = 0;
    for (const Entry& entry : entries_) {
        const Interval time = entry.word.time;
        if (time.start > covered) note({covered, time.start}, 0);
        note(time, longest_saying(entry.word));
        covered = std::max(covered, time.end);
    }
    note({covered, window_->length()}, 0);
    return found;
}

Interval WindowText::source_time(const Entry& entry) const {
    if (timed_ && entry.word.correction) {
        const Interval exact = entry.word.exact_time();
        const Interval time =
            window_->to_source_beside(home_of(exact, window_->all()).first, exact);
        if (time.length() > 0) return time;
    }
    // A word may straddle two pieces only where speech was cut for its length.
    Interval bounds = window_->time_of(entry.home);
    if (window_->speech_of(entry.home.first).start == bounds.start) bounds.start = 0;
    if (window_->speech_of(entry.home.last - 1).end == bounds.end) bounds.end = window_->length();
    Interval time = window_->to_source(
        {std::clamp(entry.word.time.start, bounds.start, bounds.end - milliseconds(20)),
         std::clamp(entry.word.time.end, bounds.start, bounds.end)});
    if (timed_) time.start = std::max(time.start, time.end - longest_saying(entry.word));
    return time;
}

std::vector<Transcript::Segment> WindowText::segments() const {
    std::vector<Transcript::Segment> segments;
    Samples reached = 0;
    for (const Entry& entry : entries_) {
        Interval time = source_time(entry);
        time.start = std::max(time.start, reached);
        time.end = std::max(time.end, time.start);
        if (segments.empty() ||
            entry.author != Authorship{segments.back().model, segments.back().language} ||
            (timed_ ? segments.back().ends_at_pause(time.start - reached) : entry.starts_phrase)) {
            segments.push_back({time, "", entry.author.language, {}, "", entry.author.model});
        }
        Transcript::Segment& segment = segments.back();
        segment.time.end = reached = time.end;
        segment.text += entry.word.text;
        if (timed_) segment.words.push_back({entry.word.text, time, entry.word.probability, {}});
    }
    return segments;
}

}  // namespace earful
