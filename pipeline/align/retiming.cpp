#include "pipeline/align/retiming.h"

#include <algorithm>
#include <optional>

#include "pipeline/align/alignment.h"
#include "pipeline/text/word_pairs.h"
#include "support/error.h"

namespace earful {
namespace {

/// Channels are not speakers, unless the text says so.
Transcript all_that_is_heard(std::span<const Document> voices) {
    Transcript heard = *voices.front().transcript();
    for (const Document& voice : voices.subspan(1))
        std::ranges::copy(voice.transcript()->segments, std::back_inserter(heard.segments));
    for (Transcript::Segment& segment : heard.segments) segment.speaker.clear();
    heard.put_in_order();
    return heard;
}

/// Nothing if the text has no words, or is of other speech.
std::optional<Transcript> aligned_with(const Document& written, const Transcript& heard) try {
    return aligned(script_of(written, Observer::nobody()), written.source(), heard);
} catch (const Error&) {
    return std::nullopt;
}

/// Whether the middle of each word that is `timed` lies in a segment that has that word.
bool is_in_step(const Document& written, const Document& timed) {
    constexpr Samples slack = milliseconds(100);  // A recogniser's times are no better.
    TimedWords text = timed_words(written, {});
    TimedWords speech = timed_words(timed, {});
    for (TimedWord& word : speech)
        word.time.start = word.time.end = (word.time.start + word.time.end) / 2;
    pair_up(text, speech, slack);
    return without_twins_by_time(speech).empty();
}

/// The pauses in which the `unspoken` passages would be. A recogniser may have missed them, and one
/// may be a pseudonym.
std::vector<Transcript::Gap> gaps_for_unspoken(const Transcript& timed) {
    std::vector<Samples> starts{timed.duration};
    for (const Transcript::Segment& segment : timed.segments) {
        for (const Word& word : segment.words) starts.push_back(word.time.start);
    }
    std::ranges::sort(starts);
    std::vector<Transcript::Gap> gaps;
    for (const auto& [place, text] : *timed.unspoken) {
        const auto next = std::ranges::lower_bound(starts, place);
        gaps.push_back({{place, next == starts.end() ? place : *next}, gap_reason::unscripted});
    }
    return gaps;
}

}  // namespace

bool bring_into_step(Transcript& transcript, std::span<const Document> voices) {
    if (transcript.timed_words || transcript.task == Task::translate ||
        !voices.front().transcript()->timed_words)
        return false;
    const Document written(transcript, "");
    std::optional<Transcript> timed = aligned_with(written, all_that_is_heard(voices));
    if (!timed || is_in_step(written, {*timed, ""})) return false;
    std::ranges::move(gaps_for_unspoken(*timed), std::back_inserter(transcript.gaps));
    std::ranges::move(timed->gaps, std::back_inserter(transcript.gaps));
    transcript.segments = std::move(timed->segments);
    transcript.duration = timed->duration;
    transcript.timed_words = true;
    return true;
}

}  // namespace earful
