#include "pipeline/text/audio_redaction.h"

#include "audio/censor.h"
#include "audio/channel_likeness.h"
#include "pipeline/live/recordings.h"
#include "pipeline/text/hearing.h"
#include "pipeline/text/redaction.h"
#include "pipeline/text/remains.h"
#include "pipeline/text/second_hearing.h"
#include "pipeline/transcript/edited_names.h"
#include "pipeline/transcript/wording.h"
#include "support/error.h"
#include "support/platform/file.h"
#include "support/text.h"

namespace earful {
namespace {

constexpr int most_checks = 4;

/// What an earlier redaction took out of the text is still in the recording.
std::vector<Mark> earlier_marks(const Document& document) {
    std::vector<Mark> marks;
    for (const TextSpan span : redaction_labels_in(document.text()))
        marks.push_back({span, "", Mark::Cause::term});
    return marks;
}

class AudioRedaction {
public:
    AudioRedaction(const Document& document, std::span<const Mark> marks,
                   const RedactionRequest& secrets, const AudioRedactionOptions& options,
                   Observer& observer, const Cancellation& cancellation)
        : document_(document),
          transcript_(*document.transcript()),
          marks_(marks),
          secrets_(secrets),
          options_(options),
          observer_(observer),
          cancellation_(cancellation),
          margin_(margin_for(document, options)),
          silenced_(joined_intervals(times_to_silence(document, marks, margin_))) {}

    RedactedAudio run(const DraftOpener& open_draft) {
        const std::string track = options_.listens ? listen_for_track() : track_on_trust();
        if (!options_.listens)
            silence(times_to_silence(document_, earlier_marks(document_), margin_));
        add_gaps(speech_gaps(transcript_));
        // The recogniser may take such a name for a little word, whose loss listening allows.
        if (options_.listens) add_gaps(transcript_.edited_out_at);
        add_gaps(options_.silenced_before);
        silence_echoes(echo_delay_in(options_.recording, track, cancellation_));
        std::vector<Interval> unchecked = silenced_;
        for (int check = 0; check < most_checks; ++check) {
            auto [draft, length] =
                censor(options_.recording, track, silenced_, options_.beeps, open_draft(further_),
                       options_.container, observer_, cancellation_);
            check_length(length);
            if (options_.listens && !unchecked.empty())
                unchecked = listen_again(draft->file().path().string(), unchecked, check);
            if (options_.listens && !unchecked.empty()) continue;
            tell_of_little_words(little_words_, silenced_, observer_);
            return {std::move(draft), std::move(further_), std::move(made_rarer_)};
        }
        fail({Remedy::set(Option::margin, "more seconds")},
             "what was redacted can still be heard near {} in {}",
             clock_text(to_seconds(unchecked.front().start)), options_.recording.string());
    }

private:
    /// The likeliest first.
    std::vector<std::string> tracks_to_try() const {
        if (!options_.track.empty()) return {options_.track};
        const Track main = AudioDecoder(options_.recording, cancellation_).track();
        const bool is_known = transcript_.track > 0 && transcript_.track <= main.count;
        const std::size_t first = is_known ? transcript_.track : main.number;
        std::vector<std::string> tracks{std::to_string(first)};
        for (std::size_t number = 1; number <= main.count; ++number) {
            if (number != first) tracks.push_back(std::to_string(number));
        }
        return tracks;
    }

    std::string track_on_trust() const {
        const std::vector<std::string> tracks = tracks_to_try();
        if (tracks.size() > 1 && tracks.front() != std::to_string(transcript_.track))
            fail({Remedy::set(Option::track)},
                 "{} has {} tracks, and the transcript does not say which is its own",
                 options_.recording.string(), tracks.size());
        observer_.warning(
            "nothing listened to the recording, so only what the transcript marks is silent");
        return tracks.front();
    }

    std::string listen_for_track() {
        const std::vector<std::string> tracks = tracks_to_try();
        std::error_code ignored;
        const bool is_fresh =
            std::filesystem::equivalent(document_.source(), options_.recording, ignored);
        for (const std::string& track : tracks) {
            hears_channels_apart_ =
                transcript_.has_split_channels ||
                has_distinct_channels(options_.recording.string(), track, cancellation_);
            // A transcript that has just been made of the mix holds all that the mix would give.
            if (is_fresh && !hears_channels_apart_) return track;
            const std::vector<Document> voices = listen(options_.recording.string(), track, {});
            if (&track == &tracks.back()) check_length(voices.front().transcript()->duration);
            std::vector<Hearing> hearings;
            hearings.reserve(voices.size());
            for (const Document& heard : voices)
                hearings.push_back(compare_hearing(document_, marks_, heard, secrets_));
            if (!is_fresh && std::ranges::none_of(hearings, &Hearing::fits)) continue;
            std::string said;
            for (std::size_t index = 0; index < voices.size(); ++index) {
                said += ' ' + heard_in_part_of(transcript_, voices[index]);
                add_marks(voices[index], hearings[index].marks, margin_);
                add_gaps(hearings[index].gaps);
                std::ranges::copy(hearings[index].little_words, std::back_inserter(little_words_));
            }
            add_gaps(names_unheard_in_all(hearings));
            if (!is_fresh) made_rarer_ = names_made_rarer(said, document_.text());
            return track;
        }
        fail({Remedy::set(Option::speech_model, "one that knows its language")},
             "{} does not fit {}: its words are not spoken at its times; give the recording that "
             "was transcribed",
             options_.recording.string(), document_.source());
    }

    /// Returns the places that had to be silenced further.
    std::vector<Interval> listen_again(const std::string& path, std::vector<Interval> places,
                                       int check) {
        std::vector<Interval> added;
        for (const Document& heard : listen(path, "", with_context(std::move(places)))) {
            std::vector<Mark> left =
                remains_beside(silenced_, secrets_.terms, document_, marks_, heard);
            // Later checks would find the neighbours that the wider silences clip, without end.
            if (check == 0)
                std::ranges::move(strays_beside(silenced_, document_, marks_, heard),
                                  std::back_inserter(left));
            // The recogniser's times are what left them audible, so each check reaches further.
            std::ranges::copy(add_marks(heard, left, margin_ + (check + 1) * beside_silence),
                              std::back_inserter(added));
        }
        return added;
    }

    std::vector<Document> listen(const std::string& path, const std::string& track,
                                 std::vector<Interval> only) {
        return hearing_.listen(path, track,
                               hears_channels_apart_ ? Channels::split : Channels::mixed,
                               options_.progress, std::move(only));
    }

    void check_length(Samples length) const {
        if (!has_its_length(transcript_, length)) {
            fail(
                "{} does not fit {}: it lasts {}, and not {}; give the recording that was "
                "transcribed",
                options_.recording.string(), document_.source(), clock_text(to_seconds(length)),
                clock_text(to_seconds(transcript_.duration)));
        }
    }

    /// Returns the times of those that were not silent already.
    std::vector<Interval> add_marks(const Document& heard, std::span<const Mark> marks,
                                    Samples margin) {
        const std::vector<Interval> times = times_to_silence(heard, marks, margin);
        std::vector<Interval> added;
        for (std::size_t index = 0; index < marks.size(); ++index) {
            if (is_silent(times[index])) continue;
            added.push_back(times[index]);
            further_.push_back({times[index], marks[index].label,
                                std::string(marks[index].span.in(heard.text()))});
        }
        silence(added);
        return added;
    }

    void add_gaps(std::vector<Interval> gaps) {
        std::erase_if(gaps, [&](Interval gap) { return is_silent(gap); });
        for (Interval& gap : gaps) {
            gap = {std::max<Samples>(0, gap.start - margin_), gap.end + margin_};
            further_.push_back({gap, untranscribed_label, ""});
        }
        silence(gaps);
    }

    void silence_echoes(Samples delay) {
        constexpr Samples within_any_margin = milliseconds(50);
        if (delay <= within_any_margin) return;
        std::vector<Interval> echoes;
        for (const Interval time : silenced_) {
            echoes.push_back({time.end, time.end + delay});
            further_.push_back({echoes.back(), "ECHO", ""});
        }
        silence(echoes);
        margin_ += delay;  // For whatever is found later.
    }

    void silence(const std::vector<Interval>& times) {
        silenced_.insert(silenced_.end(), times.begin(), times.end());
        silenced_ = joined_intervals(std::move(silenced_));
    }

    bool is_silent(Interval time) const {
        const auto around = std::ranges::lower_bound(silenced_, time.end, {}, &Interval::end);
        return around != silenced_.end() && around->start <= time.start;
    }

    const Document& document_;
    const Transcript& transcript_;
    std::span<const Mark> marks_;
    const RedactionRequest& secrets_;
    const AudioRedactionOptions& options_;
    Observer& observer_;
    const Cancellation& cancellation_;
    Samples margin_;
    std::vector<Interval> silenced_;  ///< In order, and apart.
    std::vector<FurtherSilence> further_;
    std::vector<std::string> made_rarer_;
    std::vector<Interval> little_words_;
    bool hears_channels_apart_ = false;
    SecondHearing hearing_{transcript_, options_.speech_model, options_.threads, Precision::int8,
                           observer_,   cancellation_};
};

}  // namespace

Samples margin_for(const Document& document, const AudioRedactionOptions& options) {
    if (options.margin) return *options.margin;
    if (document.transcript() == nullptr || options.recording.empty() || !options.listens)
        return wide_margin;
    return margin_after_hearing(*document.transcript(), options.speech_model);
}

void check_recording(const AudioRedactionOptions& options) {
    const AudioReader audio(options.recording, Observer::nobody(), Cancellation::never(),
                            {.track = options.track, .exact = true});
    if (!is_file(options.recording))
        fail<UsageError>(
            "the recording is read several times, so it cannot be a pipe; give a file");
    SoundWriter::check(options.container, audio.source_format(), options.recording.string());
}

RedactedAudio redact_audio(const Document& document, std::span<const Mark> marks,
                           const RedactionRequest& secrets, const AudioRedactionOptions& options,
                           const DraftOpener& open_draft, Observer& observer,
                           const Cancellation& cancellation) {
    return AudioRedaction(document, marks, secrets, options, observer, cancellation)
        .run(open_draft);
}

}  // namespace earful
