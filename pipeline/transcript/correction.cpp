#include "pipeline/transcript/correction.h"

#include <array>
#include <functional>
#include <optional>
#include <utility>

#include "pipeline/transcript/name_gaps.h"
#include "pipeline/transcript/spread_words.h"
#include "pipeline/transcript/wording.h"
#include "support/common_subsequence.h"
#include "support/text.h"
#include "support/timetable.h"

namespace earful {
namespace {

using Segment = Transcript::Segment;

/// The most of a pause that one inserted word takes.
constexpr Samples inserted_word = milliseconds(400);

/// A word, or without text the end of a line.
struct Piece {
    Word word;
    const Segment* origin = nullptr;

    bool is_word() const { return !word.text.empty(); }
};

std::vector<Piece*> words_among(std::span<Piece> pieces) {
    std::vector<Piece*> words;
    for (Piece& piece : pieces) {
        if (piece.is_word()) words.push_back(&piece);
    }
    return words;
}

std::vector<std::string> keys_of(std::span<const Piece> pieces) {
    std::vector<std::string> keys;
    keys.reserve(pieces.size());
    for (const Piece& piece : pieces)
        keys.push_back(piece.is_word() ? spoken_form(piece.word.text) : "\n");
    return keys;
}

void share_by_length(std::span<Piece* const> words, Interval time, const Segment* origin) {
    Samples total = 0;
    for (const Piece* piece : words) total += std::ssize(piece->word.text);
    if (total == 0) return;
    for (Samples done = 0; Piece * piece : words) {
        piece->word.time.start = time.start + time.length() * done / total;
        done += std::ssize(piece->word.text);
        piece->word.time.end = time.start + time.length() * done / total;
        piece->origin = origin;
    }
}

/// Times a run of edited lines from the segments that stood in their place.
class EditedPassage {
public:
    /// `room` lies between the unchanged segments on either side, of which `neighbour` is one.
    EditedPassage(const Transcript& original, std::span<const Segment> replaced,
                  std::span<const std::string> lines, Interval room, const Segment* neighbour)
        : original_(original), room_(room), neighbour_(neighbour) {
        for (const Segment& segment : replaced) {
            for (Word& word : spread_words(segment.text, segment.time, segment.words))
                old_.push_back({std::move(word), &segment});
            old_.push_back({{"", {segment.time.end, segment.time.end}, 1, {}}, &segment});
        }
        for (const std::string& line : lines) {
            const std::string plain = normalised(line);
            const std::string text = (plain.empty() || starts_unspaced(plain) ? "" : " ") + plain;
            for (const std::string_view word : split_into_words(text))
                new_.push_back({{std::string(word), {}, 1, {}}});
            new_.emplace_back();
        }
        align();
    }

    void append_to(std::vector<Segment>& segments) {
        Segment segment;
        const Segment* latest = nullptr;  // Where the word before came from.
        for (Piece& piece : new_) {
            if (!piece.is_word()) {
                if (!original_.timed_words) segment.words.clear();
                const auto gap =
                    std::ranges::find(original_.gaps, segment.time, &Transcript::Gap::time);
                if (gap != original_.gaps.end() && !gap->speaker.empty())
                    segment.speaker = gap->speaker;
                segments.push_back(std::exchange(segment, {}));
                continue;
            }
            Interval& time = piece.word.time;
            if (segment.words.empty()) {
                segment.time = time;
                segment.language =
                    piece.origin != nullptr ? piece.origin->language : original_.language;
                segment.speaker = piece.origin != nullptr ? piece.origin->speaker : "";
                segment.model = piece.origin != nullptr ? piece.origin->model : "";
                segment.starts_paragraph = piece.origin != nullptr && piece.origin != latest &&
                                           piece.origin->starts_paragraph;
            } else {  // Joined lines may be of people who talked at once.
                time.start = std::max(time.start, segment.words.back().time.start);
                time.end = std::max(time.end, time.start);
            }
            segment.time.end = std::max(segment.time.end, time.end);
            if (piece.origin != nullptr) latest = piece.origin;
            segment.text += piece.word.text;
            segment.words.push_back(std::move(piece.word));
        }
    }

private:
    void align() {
        Match from;
        for (const Match match : common_subsequence(keys_of(old_), keys_of(new_))) {
            replace(from, match);
            const Piece& old = old_[match.before];
            Piece& kept = new_[match.after];
            kept = {{kept.word.text,
                     old.word.time,
                     trim(kept.word.text) == trim(old.word.text) ? old.word.probability : 1,
                     {}},
                    old.origin};
            from = {match.before + 1, match.after + 1};
        }
        replace(from, {old_.size(), new_.size()});
    }

    void replace(Match from, Match to) {
        const auto fresh = words_among(std::span(new_).first(to.after).subspan(from.after));
        const auto gone = words_among(std::span(old_).first(to.before).subspan(from.before));
        if (fresh.empty()) return;
        if (gone.empty()) return insert(fresh, from.before);
        if (gone.size() == fresh.size()) {
            for (std::size_t i = 0; i < gone.size(); ++i)
                share_by_length(std::span(fresh).subspan(i, 1), gone[i]->word.time,
                                gone[i]->origin);
            return;
        }
        const Samples start = gone.front()->word.time.start;
        share_by_length(fresh, {start, std::max(start, gone.back()->word.time.end)},
                        gone.front()->origin);
    }

    /// Puts words into the pause before the old piece at `place`.
    void insert(std::span<Piece* const> fresh, std::size_t place) const {
        const auto earlier = std::find_if(
            std::make_reverse_iterator(old_.begin() + static_cast<std::ptrdiff_t>(place)),
            old_.rend(), std::mem_fn(&Piece::is_word));
        const auto later = std::find_if(earlier.base(), old_.end(), std::mem_fn(&Piece::is_word));
        const bool has_earlier = earlier != old_.rend();
        const bool has_later = later != old_.end();
        Interval pause{has_earlier ? earlier->word.time.end : room_.start,
                       has_later ? later->word.time.start : room_.end};
        const bool starts_line = fresh.front() == new_.data() || !(fresh.front() - 1)->is_word();
        const bool ends_line = !(fresh.back() + 1)->is_word();
        const bool leads_in = has_later && starts_line && !ends_line;
        const Samples length =
            std::clamp<Samples>(pause.length(), 0, inserted_word * std::ssize(fresh));
        Interval time = leads_in ? Interval{pause.end - length, pause.end}
                                 : Interval{pause.start, pause.start + length};
        // A line of its own is most likely the text of a gap.
        pause.end = std::max(pause.start, pause.end);
        for (const Transcript::Gap& gap : original_.gaps) {
            const Interval inside = overlap_of(gap.time, pause);
            if (starts_line && ends_line && inside.length() > 0) {
                time = inside;
                break;
            }
        }
        if (!starts_line || !ends_line) time = place_of_deleted_names(fresh, pause).value_or(time);
        const Segment* origin = has_earlier ? earlier->origin : neighbour_;
        share_by_length(fresh, time, leads_in ? later->origin : origin);
    }

    /// As many of their gaps in the pause as `fresh` can fill.
    std::optional<Interval> place_of_deleted_names(std::span<Piece* const> fresh,
                                                   Interval pause) const {
        auto names = std::ranges::count_if(fresh, fills_a_names_place, &Piece::word);
        std::optional<Interval> place;
        for (const Transcript::Gap& gap : original_.gaps) {
            const Interval inside = overlap_of(gap.time, pause);
            if (may_be_of_a_deleted_name(gap) && inside.length() > 0 && names-- > 0)
                place = {place.value_or(inside).start, inside.end};
        }
        return place;
    }

    const Transcript& original_;
    Interval room_;
    const Segment* neighbour_;
    std::vector<Piece> old_;
    std::vector<Piece> new_;
};

/// Text alone cannot tell which of two equal lines was removed.
void follow_origins(std::vector<Match>& kept, std::span<const std::string> before,
                    std::span<const int> origins) {
    const auto follow = [&](std::size_t index) {
        const auto origin = static_cast<std::size_t>(origins[kept[index].after]);
        const std::size_t first = index > 0 ? kept[index - 1].before + 1 : 0;
        const std::size_t end = index + 1 < kept.size() ? kept[index + 1].before : before.size();
        if (first <= origin && origin < end && before[origin] == before[kept[index].before])
            kept[index].before = origin;
    };
    // A line makes room for its neighbour, on either side.
    for (std::size_t index = kept.size(); index-- > 0;) follow(index);
    for (std::size_t index = 0; index < kept.size(); ++index) follow(index);
}

/// Words that stick out of their segment are moved into it, in proportion.
void follow_times(Segment& segment) {
    constexpr Samples rounding = milliseconds(50);
    Interval span = segment.words.front().time;
    for (const Word& word : segment.words)
        span = {std::min(span.start, word.time.start), std::max(span.end, word.time.end)};
    if (span.start >= segment.time.start - rounding && span.end <= segment.time.end + rounding)
        return;
    const double scale = static_cast<double>(segment.time.length()) /
                         static_cast<double>(std::max<Samples>(1, span.length()));
    const auto moved = [&](Samples position) {
        return segment.time.start +
               std::llround(scale * static_cast<double>(position - span.start));
    };
    for (Word& word : segment.words) word.time = {moved(word.time.start), moved(word.time.end)};
}

/// Gives it the words of its text. Returns the places that they fill, if it has any `gaps`.
std::vector<Interval> follow_text(Segment& segment, std::vector<Transcript::Gap> gaps) {
    const Interval said{segment.words.front().time.start, segment.words.back().time.end};
    Transcript original;
    original.timed_words = true;
    original.duration = segment.time.end;
    original.segments = {
        {segment.time, valid_utf8(text_of(segment.words)), "", std::move(segment.words)}};
    original.gaps = std::move(gaps);
    const Correction correction(std::move(original));
    const std::array lines{segment.text + ' '};  // Never the same as the original's.
    std::vector<Segment> edited = correction.segments_for(lines);
    std::vector<Interval> filled;
    if (!correction.original().gaps.empty())
        filled = places_filled_anew(correction.original().segments, edited);
    segment.text = std::move(edited.front().text);
    segment.words = std::move(edited.front().words);
    for (Word& word : segment.words) word.time = overlap_of(word.time, segment.time);
    // A segment does not keep the time of words that were deleted from its ends.
    if (segment.words.empty()) return filled;
    if (const Samples start = segment.words.front().time.start; start > said.start)
        segment.time.start = start;
    if (const Samples end = segment.words.back().time.end; end < said.end)
        segment.time.end = std::max(segment.time.start, end);
    return filled;
}

}  // namespace

Correction::Correction(Transcript original) : original_(std::move(original)) {
    for (const Segment& segment : original_.segments)
        lines_.emplace_back(trim(single_line(segment.text)));
}

std::vector<Segment> Correction::segments_for(std::span<const std::string> lines,
                                              std::span<const int> origins) const {
    const std::span old(original_.segments);
    std::vector<Segment> segments;
    segments.reserve(lines.size());
    const auto retime = [&](Match from, Match to) {
        if (from.after == to.after) return;
        const Segment* earlier = from.before > 0 ? &old[from.before - 1] : nullptr;
        const Segment* later = to.before < old.size() ? &old[to.before] : nullptr;
        const Interval room{earlier != nullptr ? earlier->time.end : 0,
                            later != nullptr ? later->time.start : original_.duration};
        EditedPassage(original_, old.first(to.before).subspan(from.before),
                      lines.first(to.after).subspan(from.after), room,
                      earlier != nullptr ? earlier : later)
            .append_to(segments);
    };
    std::vector<Match> kept = common_subsequence(lines_, lines);
    if (!origins.empty()) follow_origins(kept, lines_, origins);
    Match from;
    for (const Match match : kept) {
        retime(from, match);
        segments.push_back(old[match.before]);
        from = {match.before + 1, match.after + 1};
    }
    retime(from, {old.size(), lines.size()});
    return segments;
}

std::vector<Transcript::Gap> Correction::gaps_beside(std::span<const Segment> segments) const {
    std::vector<Transcript::Gap> gaps = original_.gaps;
    std::erase_if(gaps, [&](const Transcript::Gap& gap) {
        return std::ranges::count(segments, gap.time, &Segment::time) >
               std::ranges::count(original_.segments, gap.time, &Segment::time);
    });
    if (std::ranges::any_of(gaps, may_be_of_a_deleted_name))
        close_filled_gaps(gaps, places_filled_anew(original_.segments, segments));
    return gaps;
}

Transcript Correction::transcript_for(std::span<const std::string> lines,
                                      std::span<const int> origins) const {
    Transcript transcript = original_;
    transcript.segments = segments_for(lines, origins);
    transcript.gaps = gaps_beside(transcript.segments);
    std::erase_if(transcript.segments, [](const Segment& one) { return trim(one.text).empty(); });
    transcript.put_in_order();
    return transcript;
}

void follow_edits(Transcript& transcript) {
    std::vector<Transcript::Gap> gaps = transcript.gaps;
    std::ranges::stable_sort(gaps, {}, [](const auto& gap) { return gap.time.start; });
    const Timetable gap_times(gaps, &Transcript::Gap::time);
    std::vector<Interval> filled;
    for (Segment& segment : transcript.segments) {
        if (trim(single_line(segment.text)).empty()) segment.words.clear();
        if (segment.words.empty()) continue;
        follow_times(segment);
        if (trim(valid_utf8(text_of(segment.words))) == trim(segment.text)) continue;
        std::vector<Transcript::Gap> inside;
        for (const std::size_t index : gap_times.near(segment.time, -1))
            inside.push_back(gaps[index]);
        std::ranges::copy(follow_text(segment, std::move(inside)), std::back_inserter(filled));
    }
    close_filled_gaps(transcript.gaps, std::move(filled));
}

}  // namespace earful
