#include "pipeline/text/unwritten_speech.h"

#include <algorithm>
#include <functional>

#include "audio/channel_likeness.h"
#include "pipeline/text/hearing.h"
#include "pipeline/text/redaction.h"
#include "pipeline/text/remains.h"
#include "pipeline/text/retiming.h"
#include "pipeline/text/second_hearing.h"
#include "pipeline/text/stray_names.h"
#include "pipeline/transcript/edited_names.h"
#include "pipeline/transcript/wording.h"
#include "support/error.h"
#include "support/text.h"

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
                         std::vector<Interval>& times, Observer& observer) {
    std::vector<Interval> little_words;
    std::vector<Hearing> hearings;
    hearings.reserve(voices.size());
    for (const Document& heard : voices) {
        // A name that is known to be gone is silent however like it the new one is.
        hearings.push_back(
            compare_hearing(written, {}, heard, {{}, written.transcript()->edited_out, true}));
        std::ranges::copy(times_to_silence(heard, hearings.back().marks, margin),
                          std::back_inserter(times));
        std::ranges::copy(hearings.back().little_words, std::back_inserter(little_words));
    }
    for (const Interval name : names_unheard_in_all(hearings))
        times.push_back({name.start - margin, name.end + margin});
    if (std::ranges::none_of(hearings, &Hearing::fits)) return false;
    tell_of_little_words(std::move(little_words), times, observer);
    return true;
}

/// Gives a document for each voice in those times of the recordings.
using ListenTo = std::function<std::vector<Document>(const std::vector<Interval>& only)>;

/// Widens the silences beside which a piece of a name is heard.
void add_remains(const Document& written, const ListenTo& listen, Samples margin,
                 std::vector<Interval>& times) {
    const Transcript& transcript = *written.transcript();
    std::vector<std::string> names = transcript.edited_out;
    std::ranges::copy(transcript.made_rarer, std::back_inserter(names));
    if (times.empty() || names.empty()) return;
    const std::vector<Interval> silences = joined_intervals(times);
    for (const Document& heard : listen(intervals_without(with_context(silences), silences))) {
        const std::vector<Mark> marks = remains_beside(silences, names, written, {}, heard);
        std::ranges::copy(times_to_silence(heard, marks, margin + beside_silence),
                          std::back_inserter(times));
    }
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

std::vector<Interval> listen_for_unwritten(Transcript& transcript,
                                           std::span<const std::filesystem::path> recordings,
                                           const ListeningChoices& choices, Observer& observer,
                                           const Cancellation& cancellation) {
    if (recordings.empty() || transcript.segments.empty()) return {};
    const Samples margin = margin_after_hearing(transcript, choices.model);
    const std::string track = choices.track.empty() && transcript.track > 0
                                  ? std::to_string(transcript.track)
                                  : choices.track;
    SecondHearing hearing(transcript, choices.model, choices.threads, choices.precision, observer,
                          cancellation);
    std::vector<std::string> said;  // By recording, since one may repeat what leaked from another.
    std::string all_said;
    std::vector<Document> voices;
    std::vector<Channels> channels;
    for (const std::filesystem::path& recording : recordings) {
        channels.push_back(transcript.has_split_channels ||
                                   has_distinct_channels(recording.string(), track, cancellation)
                               ? Channels::split
                               : Channels::mixed);
        said.emplace_back();
        for (Document& heard :
             hearing.listen(recording.string(), track, channels.back(), choices.progress)) {
            said.back() += ' ' + heard_in_part_of(transcript, heard);
            all_said += ' ' + heard.text();
            voices.push_back(std::move(heard));
        }
    }
    const bool has_moved = choices.moves_cues && bring_into_step(transcript, voices);
    const Document written(transcript, "");
    std::vector<Interval> times = times_taken_out(transcript, margin);
    if (!add_unwritten_times(written, voices, margin, times, observer))
        fail(
            "{} does not fit the transcript: its words are not spoken at its times; give the "
            "recording that was transcribed",
            recordings.front().string());
    if (has_moved)
        observer.notice(fmt::format(
            "the subtitles are out of step with {}, so their cues are moved to the speech",
            recordings.front().string()));
    add_names(names_taken_out(all_said, text_and_speakers(transcript)), transcript.edited_out);
    for (const std::string& one : said) find_names_edited(one, "", transcript);
    const auto listen = [&](const std::vector<Interval>& only) {
        std::vector<Document> heard;
        for (std::size_t index = 0; index < recordings.size(); ++index)
            std::ranges::move(
                hearing.listen(recordings[index].string(), track, channels[index], {}, only),
                std::back_inserter(heard));
        return heard;
    };
    add_remains({transcript, ""}, listen, margin, times);
    return with_echoes(std::move(times), recordings, track, cancellation);
}

void check_page_sound(Transcript& transcript, Presentation& presentation, Observer& observer,
                      const ListeningChoices& choices) {
    presentation.silences = listen_for_unwritten(transcript, presentation.recordings, choices,
                                                 observer, *presentation.cancellation);
}

void check_page_sound(Transcript& transcript, const Transcript& heard, Presentation& presentation,
                      Observer& observer, const ListeningChoices& choices) {
    if (presentation.recordings.empty()) return;
    const std::string track = heard.track > 0 ? std::to_string(heard.track) : "";
    const auto may_hide_words = [&](const std::filesystem::path& recording) {
        return has_distinct_channels(recording.string(), track, *presentation.cancellation);
    };
    if (!heard.has_split_channels && std::ranges::any_of(presentation.recordings, may_hide_words))
        return check_page_sound(transcript, presentation, observer, choices);
    const Samples margin = margin_after_hearing(heard, "");
    std::vector<Interval> times = times_taken_out(transcript, margin);
    const Document voice(heard, "");
    add_unwritten_times({transcript, ""}, {&voice, 1}, margin, times, observer);
    presentation.silences =
        with_echoes(std::move(times), presentation.recordings, track, *presentation.cancellation);
}

}  // namespace earful
