#include "pipeline/text/unwritten_speech.h"

#include <algorithm>

#include "audio/channel_likeness.h"
#include "pipeline/text/hearing.h"
#include "pipeline/text/redaction.h"
#include "pipeline/text/second_hearing.h"
#include "pipeline/text/stray_names.h"
#include "pipeline/transcript/wording.h"
#include "support/error.h"

namespace earful {
namespace {

/// The recogniser may take a name for a little word, whose loss the comparison allows.
std::vector<Interval> times_taken_out(const Transcript& transcript, Samples margin) {
    std::vector<Interval> times = transcript.edited_out_at;
    for (const Transcript::Gap& gap : transcript.gaps) {
        if (gap.reason == gap_reason::unscripted) times.push_back(gap.time);
    }
    for (Interval& time : times) time = {time.start - margin, time.end + margin};
    return times;
}

/// Returns whether any of `voices` is of the same speech.
bool add_unwritten_times(const Document& written, std::span<const Document> voices, Samples margin,
                         std::vector<Interval>& times) {
    std::vector<Hearing> hearings;
    hearings.reserve(voices.size());
    for (const Document& heard : voices) {
        // A name that is known to be gone is silent however like it the new one is.
        hearings.push_back(
            compare_hearing(written, {}, heard, {{}, written.transcript()->edited_out, true}));
        std::ranges::copy(times_to_silence(heard, hearings.back().marks, margin),
                          std::back_inserter(times));
    }
    for (const Interval name : names_unheard_in_all(hearings))
        times.push_back({name.start - margin, name.end + margin});
    return std::ranges::any_of(hearings, &Hearing::fits);
}

std::vector<Interval> with_echoes(std::vector<Interval> times,
                                  std::span<const std::filesystem::path> recordings,
                                  const std::string& track, const Cancellation& cancellation) {
    if (times.empty()) return times;
    Samples delay = 0;
    for (const std::filesystem::path& recording : recordings)
        delay = std::max(delay, echo_delay_in(recording, track, cancellation));
    for (Interval& time : times) time.end += delay;
    return joined_intervals(std::move(times));
}

}  // namespace

std::vector<Interval> unwritten_times(const Transcript& written, const Transcript& heard,
                                      const Presentation& page) {
    const Samples margin = margin_after_hearing(heard, "");
    std::vector<Interval> times = times_taken_out(written, margin);
    const Document voice(heard, "");
    add_unwritten_times({written, ""}, {&voice, 1}, margin, times);
    return with_echoes(std::move(times), page.recordings,
                       heard.track > 0 ? std::to_string(heard.track) : "", *page.cancellation);
}

std::vector<Interval> listen_for_unwritten(Transcript& transcript,
                                           std::span<const std::filesystem::path> recordings,
                                           const ListeningChoices& choices, Observer& observer,
                                           const Cancellation& cancellation) {
    if (recordings.empty() || transcript.segments.empty()) return {};
    const Document written(transcript, "");
    const Samples margin = margin_after_hearing(transcript, choices.model);
    const std::string track = choices.track.empty() && transcript.track > 0
                                  ? std::to_string(transcript.track)
                                  : choices.track;
    SecondHearing hearing(transcript, choices.model, choices.threads, choices.precision, observer,
                          cancellation);
    std::vector<Interval> times = times_taken_out(transcript, margin);
    std::string said;
    std::vector<Document> voices;
    for (const std::filesystem::path& recording : recordings) {
        const Channels channels =
            transcript.has_split_channels ||
                    has_distinct_channels(recording.string(), track, cancellation)
                ? Channels::split
                : Channels::mixed;
        for (Document& heard :
             hearing.listen(recording.string(), track, channels, choices.progress)) {
            said += ' ' + heard.text();
            voices.push_back(std::move(heard));
        }
    }
    if (!add_unwritten_times(written, voices, margin, times))
        fail(
            "{} does not fit the transcript: its words are not spoken at its times; give the "
            "recording that was transcribed",
            recordings.front().string());
    std::ranges::move(names_taken_out(said, text_and_speakers(transcript)),
                      std::back_inserter(transcript.edited_out));
    std::ranges::move(names_made_rarer(said, written.text()),
                      std::back_inserter(transcript.made_rarer));
    return with_echoes(std::move(times), recordings, track, cancellation);
}

void check_page_sound(Transcript& transcript, Presentation& presentation, Observer& observer,
                      const ListeningChoices& choices) {
    presentation.silences = listen_for_unwritten(transcript, presentation.recordings, choices,
                                                 observer, *presentation.cancellation);
}

}  // namespace earful
