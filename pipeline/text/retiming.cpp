#include "pipeline/text/retiming.h"

#include <algorithm>
#include <functional>
#include <optional>

#include "pipeline/text/word_pairs.h"
#include "support/common_subsequence.h"

namespace earful {
namespace {

/// A cue that is in step comes up between these times before its first word.
constexpr Samples least_lead = milliseconds(-200);
constexpr Samples most_lead = milliseconds(500);

/// Where the text's order puts a cue's words in the speech. Only words that are heard in a row
/// count, since a single one may be anybody's.
struct Sighting {
    std::size_t words = 0;
    Interval time;
    bool has_first_word = false;
    bool has_last_word = false;
};

struct MovingCue {
    Interval time;
    std::size_t words = 0;
    std::optional<Sighting> sighting{};
    bool overlaps_earlier = false;
    Samples shift = 0;
    std::size_t words_in_place = 0;  ///< That are heard where its neighbours would put it.

    Interval shifted() const { return {time.start + shift, time.end + shift}; }
    /// The sighting, unless it is of another place where the same is said.
    std::optional<Sighting> speech() const {
        const bool is_close = sighting && sighting->time.start > shifted().start - subtitle_slack &&
                              sighting->time.end < shifted().end + subtitle_slack;
        return is_close ? sighting : std::nullopt;
    }
};

Samples middle_of(Interval time) {
    return (time.start + time.end) / 2;
}

std::vector<std::string> forms_of(const TimedWords& words) {
    std::vector<std::string> forms;
    for (const TimedWord& word : words) forms.push_back(word.form);
    return forms;
}

class Retiming {
public:
    Retiming(const Document& written, std::span<const Document> voices)
        : text_(timed_words(written, {})) {
        std::erase_if(text_, std::mem_fn(&TimedWord::is_remark));
        std::optional<Samples> latest;
        for (const Transcript::Segment& segment : written.transcript()->segments) {
            cues_.push_back(
                {.time = segment.time,
                 .overlaps_earlier = latest && segment.time.start + overlap_slack < *latest});
            latest = std::max(latest.value_or(0), segment.time.end);
        }
        for (std::size_t cue = 0; const TimedWord& word : text_) {
            while (written.span_of_segment(cue).to <= word.span.from) ++cue;
            cue_of_word_.push_back(cue);
            ++cues_[cue].words;
        }
        for (const Document& voice : voices) sight_in(voices_.emplace_back(timed_words(voice, {})));
        shift_with_neighbours();
        shift_strays();
    }

    const std::vector<MovingCue>& cues() const { return cues_; }

private:
    /// A cue belongs to the voice that says the most of it, and at least half.
    void sight_in(const TimedWords& speech) {
        const std::vector<Match> matches = common_subsequence(forms_of(text_), forms_of(speech));
        const auto follows = [&](std::size_t at) {
            return at > 0 && at < matches.size() &&
                   matches[at].before == matches[at - 1].before + 1 &&
                   matches[at].after == matches[at - 1].after + 1 &&
                   cue_of_word_[matches[at].before] == cue_of_word_[matches[at - 1].before];
        };
        std::vector<Sighting> found(cues_.size());
        for (std::size_t at = 0; at < matches.size(); ++at) {
            if (!follows(at) && !follows(at + 1)) continue;
            const auto [word, heard] = matches[at];
            const Interval time = speech[heard].time;
            Sighting& one = found[cue_of_word_[word]];
            if (one.words++ == 0) {
                one.time.start = time.start;
                one.has_first_word = word == 0 || cue_of_word_[word - 1] != cue_of_word_[word];
            }
            one.time.end = time.end;
            one.has_last_word =
                word + 1 == text_.size() || cue_of_word_[word + 1] != cue_of_word_[word];
        }
        for (std::size_t index = 0; index < cues_.size(); ++index) {
            MovingCue& cue = cues_[index];
            if (2 * found[index].words >= cue.words &&
                found[index].words > cue.sighting.value_or(Sighting()).words)
                cue.sighting = found[index];
        }
    }

    /// Cues end when they have been read, so only their starts tell. The median passes over a
    /// sentence that is said twice, and follows both a drift and a cut in the recording.
    void shift_with_neighbours() {
        constexpr std::size_t neighbours = 5;
        std::vector<std::size_t> places;
        std::vector<Samples> leads;
        for (std::size_t index = 0; index < cues_.size(); ++index) {
            const MovingCue& cue = cues_[index];
            if (!cue.sighting || !cue.sighting->has_first_word) continue;
            places.push_back(index);
            leads.push_back(cue.sighting->time.start - cue.time.start);
        }
        if (leads.empty()) return;
        const std::size_t count = std::min(neighbours, leads.size());
        for (std::size_t index = 0; index < cues_.size(); ++index) {
            const auto next =
                static_cast<std::size_t>(std::ranges::lower_bound(places, index) - places.begin());
            const auto window = std::span(leads).subspan(
                std::min(next - std::min(next, count / 2), leads.size() - count), count);
            std::vector near(window.begin(), window.end());
            std::ranges::sort(near);
            // Of two in the middle, the one that asks for less.
            const Samples lead = std::ranges::min(near[(count - 1) / 2], near[count / 2], {},
                                                  [](Samples one) { return std::abs(one); });
            if (cues_[index].overlaps_earlier) {
                cues_[index].shift = cues_[index - 1].shift;
            } else if (lead < least_lead || lead > most_lead) {
                cues_[index].shift = lead;
            }
        }
    }

    /// A cue moves alone if several more of its words are heard elsewhere than at its place.
    void shift_strays() {
        constexpr std::size_t several = 3;
        for (std::size_t word = 0; word < text_.size(); ++word)
            text_[word].time = cues_[cue_of_word_[word]].shifted();
        for (TimedWords& speech : voices_) pair_up(text_, speech, 0);
        for (std::size_t word = 0; word < text_.size(); ++word) {
            if (text_[word].twin != nullptr) ++cues_[cue_of_word_[word]].words_in_place;
        }
        for (std::size_t index = 0; index < cues_.size(); ++index) {
            MovingCue& cue = cues_[index];
            const bool is_alone = !cue.overlaps_earlier &&
                                  (index + 1 == cues_.size() || !cues_[index + 1].overlaps_earlier);
            if (!is_alone || !cue.sighting || cue.sighting->words < cue.words_in_place + several)
                continue;
            // One that is merely too short is widened where it is.
            if (!cue.speech()) cue.shift = middle_of(cue.sighting->time) - middle_of(cue.time);
        }
    }

    TimedWords text_;
    std::vector<std::size_t> cue_of_word_;
    std::vector<TimedWords> voices_;
    std::vector<MovingCue> cues_;
};

Interval widened(const MovingCue& cue) {
    const Interval time = cue.shifted();
    const Interval words = cue.speech() ? cue.speech()->time : time;
    return {std::min(time.start, words.start), std::max(time.end, words.end)};
}

/// Whether nobody says it, as with a credit, or the recording may have lost one of its ends.
bool is_unconfirmed(const MovingCue& cue, Samples duration) {
    const Sighting speech = cue.speech().value_or(Sighting());
    return 4 * std::max(speech.words, cue.words_in_place) < cue.words ||
           (cue.shifted().start < 0 && !speech.has_first_word) ||
           (cue.shifted().end > duration && !speech.has_last_word);
}

/// Parts two cues that have come to overlap, between their words. If that would take more than half
/// from one whose words were not found, they are left to overlap.
void part(const MovingCue& earlier, const MovingCue& later, Interval& first, Interval& second) {
    if (first.end <= second.start) return;
    const auto before = earlier.speech();
    const auto after = later.speech();
    const Samples least = before ? before->time.end : middle_of(first);
    const Samples most = after ? after->time.start : middle_of(second);
    if (least > most) return;
    const Samples edge = std::clamp(middle_of({second.start, first.end}), least, most);
    first.end = std::min(first.end, edge);
    second.start = std::max(second.start, edge);
}

}  // namespace

bool may_be_out_of_step(const Transcript& transcript) {
    return !transcript.timed_words && transcript.gate.empty() && transcript.task != Task::translate;
}

bool bring_into_step(Transcript& transcript, std::span<const Document> voices) {
    const Transcript& heard = *voices.front().transcript();
    if (!may_be_out_of_step(transcript) || !heard.timed_words) return false;
    const Retiming retiming({transcript, ""}, voices);
    const std::vector<MovingCue>& cues = retiming.cues();
    auto& segments = transcript.segments;
    for (std::size_t index = 0; index < cues.size(); ++index) {
        segments[index].time = widened(cues[index]);
        if (index > 0 && !cues[index].overlaps_earlier)
            part(cues[index - 1], cues[index], segments[index - 1].time, segments[index].time);
    }
    for (std::size_t index = 0; index < cues.size(); ++index) {
        if (is_unconfirmed(cues[index], heard.duration))
            transcript.gaps.push_back({segments[index].time, gap_reason::unrecognised});
    }
    const bool has_moved = std::ranges::any_of(cues, &MovingCue::shift);
    if (has_moved) transcript.duration = heard.duration;
    std::erase_if(segments, [](const auto& segment) { return segment.time.end <= 0; });
    std::erase_if(transcript.gaps, [](const auto& gap) { return gap.time.end <= 0; });
    for (Transcript::Segment& segment : segments) {
        segment.time.start = std::max<Samples>(0, segment.time.start);
        segment.words.clear();
        transcript.duration = std::max(transcript.duration, segment.time.end);
    }
    transcript.put_in_order();
    return has_moved;
}

}  // namespace earful
