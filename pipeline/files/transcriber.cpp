#include "pipeline/files/transcriber.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "models/speech/families.h"
#include "models/store/choice.h"
#include "models/voice/detectors.h"
#include "pipeline/files/recording_decoder.h"
#include "pipeline/files/window_feeder.h"
#include "pipeline/routing/numbers.h"
#include "pipeline/routing/routed_source.h"
#include "pipeline/transcript/language.h"
#include "pipeline/transcript/written_language.h"
#include "support/fingerprint.h"
#include "support/platform/machine.h"
#include "support/text.h"

namespace earful {
namespace {

/// Recordings that are open and not yet read through, so that reading never waits for opening.
constexpr std::size_t most_unread = 2;
/// Recordings without speech pile up behind one that waits for a full batch.
constexpr std::size_t most_recordings = 64;

std::string lane_name(std::size_t lane, std::size_t lanes) {
    if (lanes == 2) return lane == 0 ? "left" : "right";
    return lanes == 1 ? "" : fmt::format("channel {}", lane + 1);
}

Needs needs_of(const TranscriberOptions& options) {
    return {Use::files, parse_languages(options.language), options.translate,
            !options.hints.empty(), options.beams > 1};
}

TranscriberOptions with_timing(TranscriberOptions options) {
    if (options.timing == Timing::segment && !options.aligner.empty())
        fail<UsageError>({Remedy::unset(Option::aligner), Remedy::unset(Option::timing)},
                         "an aligner times words, and the timing asks for none");
    if (!options.aligner.empty()) options.timing = Timing::word;
    if (options.timing == Timing::word && options.translate)
        fail<UsageError>(
            {Remedy::unset(options.aligner.empty() ? Option::timing : Option::aligner)},
            "a translation's words have no times");
    return options;
}

/// Also puts the name of the model in `options`.
std::unique_ptr<SpeechModelSource> checked_source(TranscriberOptions& options, Precision precision,
                                                  Observer& observer, const Cancellation& stop) {
    const Needs needs = needs_of(options);
    ChosenModel chosen = choose_model(needs, options.model, precision, observer, stop);
    options.model = chosen.name;
    auto source = std::move(chosen.source);
    const bool times_words = source->capabilities().times_words;
    if (!options.aligner.empty() && times_words)
        fail<UsageError>({Remedy::unset(Option::aligner)}, "{} times its own words", options.model);
    if (options.timing == Timing::word && !times_words) {
        const std::string& aligner = options.aligner.empty() ? default_aligner() : options.aligner;
        source = with_aligner(std::move(source), find_aligner(aligner, observer, stop));
        check_needs(needs, source->capabilities(),
                    fmt::format("{} with {}", options.model, aligner));
    }
    check_memory(source->parameters(), precision, usable_memory(), options.model);
    return source;
}

DecodeSettings settings_for(const TranscriberOptions& options, const SpeechModelSource& source) {
    const bool has_clock = source.capabilities().times_words;
    // A translation's words do not follow the speech in time.
    return {options.translate ? Task::translate : Task::transcribe,
            options.beams,
            Hints(options.hints, source),
            options.timing != Timing::segment && has_clock && !options.translate,
            options.gate != no_detector,
            has_clock,
            source.capabilities().takes_language,
            script_asked_in(options.language)};
}

/// Plain text shows neither a gap nor a probability.
std::vector<std::string> warnings_for(const Transcript& transcript) {
    constexpr std::size_t most_named = 8;
    std::vector<std::string> warnings;
    std::map<std::string, Samples> omitted;
    for (const Transcript::Gap& gap : transcript.gaps) {
        if (is_language_gap(gap.reason)) omitted[gap.reason] += gap.time.length();
    }
    warnings.reserve(omitted.size() + 1);
    for (const auto& [reason, length] : omitted)
        warnings.push_back(fmt::format("{} has {:.1f} s without text, in {}", transcript.source,
                                       to_seconds(length), reason.substr(reason.find(' ') + 1)));

    std::vector<std::string> places;
    for (const Transcript::Segment& segment : transcript.segments) {
        for (const Samples start : routing::doubtful_numbers(segment.words))
            places.push_back(clock_text(to_seconds(start)));
    }
    if (places.size() > most_named) {
        places.resize(most_named);
        places.emplace_back("and more");
    }
    if (!places.empty())
        warnings.push_back(fmt::format("{} has digits that may be wrong, at {}; listen to them",
                                       transcript.source, join(places, ", ")));
    return warnings;
}

}  // namespace

class Transcriber::State {
public:
    State(const TranscriberOptions& options, Compute& compute, Observer& observer,
          Cancellation& stop)
        : options_(with_timing(options)),
          compute_(compute),
          stop_(stop),
          source_(checked_source(options_, compute.precision(), observer, stop)),
          languages_(languages_for(source_->capabilities(), parse_languages(options.language))),
          settings_(settings_for(options_, *source_)),
          limits_(WindowLimits::suited_to(
              source_->capabilities(),
              options_.longest_cue.value_or(source_->capabilities().longest_clip))),
          gate_compute_(compute.precision(), 1),
          detector_(load_detector(options.gate, gate_compute_, observer, stop)),
          identity_(fingerprint_of(
              fmt::format("{} {} {} {} {} {} {} {} {} {} {}", options_.model, source_->identity(),
                          name_of(compute.precision()), detector_.name, detector_.identity,
                          languages_, options.translate, settings_.beams, settings_.hints.tokens(),
                          settings_.time_words, limits_.length) +
              (settings_.script == ChineseScript::traditional ? " traditional" : ""))),
          feeder_(*detector_.model, limits_, stop) {}

    const std::string& identity() const { return identity_; }

    void add(std::unique_ptr<AudioReader> audio, std::unique_ptr<RecordingSink> sink,
             std::vector<WindowResult> stored) {
        std::string source = audio->source();
        const std::size_t track = audio->track().number;
        const std::size_t lanes = audio->lanes();
        feeder_.add(std::move(audio));
        if (!recogniser_) {  // Not before it is needed, and while the gate works.
            recogniser_ = source_->load(compute_, stop_);
            // Routing weighs each window against those before it, so they must come in turn.
            const std::size_t size =
                recogniser_->capabilities().takes_language ? options_.batch_size : 1;
            queue_ = std::make_unique<DecodeQueue>(*recogniser_, size, stop_);
        }
        auto decoder = std::make_unique<RecordingDecoder>(
            Decoding{*recogniser_, *queue_, settings_, languages_, stop_}, std::move(stored),
            [&kept = *sink](const WindowResult& result) { kept.keep(result); });
        recordings_.push_back(
            {std::move(source), track, lanes, std::move(sink), std::move(decoder)});
        while (recordings_.size() - read_ >= most_unread || recordings_.size() >= most_recordings)
            work();
    }

    void finish() {
        while (!recordings_.empty()) work();
    }

private:
    struct Recording {
        std::string source;
        std::size_t track = 1;
        std::size_t lanes = 1;
        std::unique_ptr<RecordingSink> sink;
        std::unique_ptr<RecordingDecoder> decoder;
        Samples reached = 0;
        WindowFeeder::End end{};
    };

    void work() {
        stop_.throw_if_requested();
        const bool wants_more =
            read_ < recordings_.size() && recordings_.size() < most_recordings && !queue_->full();
        if (auto item = wants_more || queue_->empty() ? feeder_.take() : std::nullopt) {
            std::visit(
                [&](auto& content) { this->receive(recordings_[read_], std::move(content)); },
                *item);
            queue_->admit();  // While the gate finds the next window.
        } else {
            queue_->advance();
        }
        for (; read_ > 0 && recordings_.front().decoder->idle(); --read_) {
            conclude(recordings_.front());
            recordings_.pop_front();
        }
        if (recordings_.empty()) return;
        const Recording& first = recordings_.front();
        first.sink->progress(first.reached -
                             first.decoder->backlog() / static_cast<Samples>(first.lanes));
    }

    static void receive(Recording& recording, LaneWindow window) {
        recording.reached = std::max(recording.reached, window.window.pieces().back().source.end);
        recording.decoder->add(std::move(window));
    }

    static void receive(Recording& recording, WindowFeeder::Progress progress) {
        recording.reached = progress.position;
    }

    void receive(Recording& recording, WindowFeeder::End end) {
        recording.end = std::move(end);
        recording.decoder->finish();
        ++read_;
    }

    /// A model that takes no language writes what it hears, whatever was asked for.
    void relabel_if_mistold(Transcript& transcript) const {
        constexpr int clear_margin = 3;
        if (source_->capabilities().takes_language || transcript.segments.empty() ||
            source_->capabilities().languages.size() == 1)
            return;
        const std::string asked = std::exchange(transcript.language, "");
        const std::string written = written_language(transcript.text(), clear_margin);
        if (written.empty() || written == asked ||
            std::ranges::any_of(transcript.segments,
                                [&](const auto& segment) { return segment.language != asked; }))
            return;
        for (auto& segment : transcript.segments) segment.language.clear();
    }

    void conclude(Recording& recording) const {
        try {
            if (recording.end.failure) std::rethrow_exception(recording.end.failure);
        } catch (const Error& error) {
            return recording.sink->fail(error);
        }
        Transcript transcript;
        transcript.source = recording.source;
        transcript.track = recording.track;
        transcript.has_split_channels = recording.lanes > 1;
        transcript.duration = recording.end.duration;
        transcript.model = options_.model;
        transcript.precision = compute_.precision();
        transcript.gate = detector_.name;
        transcript.task = settings_.task;
        transcript.timed_words = settings_.time_words;
        if (languages_.size() == 1) transcript.language = languages_.front();
        for (const Interval time : recording.end.damage)
            transcript.gaps.push_back({time, gap_reason::damaged});

        auto results = recording.decoder->take_results();
        std::ranges::sort(results, {}, [](const auto& result) {
            return std::pair(result.time.start, result.lane);
        });
        for (WindowResult& result : results) {
            const std::string speaker = lane_name(result.lane, recording.lanes);
            for (auto& segment : result.segments)
                transcript.segments.emplace_back(std::move(segment)).speaker = speaker;
            for (auto& gap : result.gaps)
                transcript.gaps.emplace_back(std::move(gap)).speaker = speaker;
        }
        relabel_if_mistold(transcript);
        fill_in_languages(transcript);
        transcript.credit_models();
        transcript.put_in_order();
        warn_of_doubts(transcript, *recording.sink);
        recording.sink->finish(std::move(transcript));
    }

    void warn_of_doubts(const Transcript& transcript, RecordingSink& sink) const {
        const auto& known = source_->capabilities().languages;
        const std::vector<std::string> asked = parse_languages(options_.language);
        std::set<std::string> told(asked.begin(), asked.end());
        for (const Transcript::Segment& segment : transcript.segments) {
            if (!asked.empty() && !segment.language.empty() && told.insert(segment.language).second)
                sink.warn(fmt::format("{} has {} from {}, which is written as it was spoken",
                                      transcript.source, name_of_language(segment.language),
                                      clock_text(to_seconds(segment.time.start))));
        }
        if (transcript.timed_words && !transcript.language.empty() &&
            !std::ranges::binary_search(known, transcript.language)) {
            sink.warn(fmt::format(
                "{} is in {}, which the aligner does not know, so its word times may be wrong",
                transcript.source, transcript.language));
        }
        for (const std::string& warning : warnings_for(transcript)) sink.warn(warning);
    }

    TranscriberOptions options_;
    Compute& compute_;
    Cancellation& stop_;
    std::unique_ptr<SpeechModelSource> source_;
    std::vector<std::string> languages_;
    DecodeSettings settings_;
    WindowLimits limits_;
    Compute gate_compute_;  ///< Has no threads, so the gate never takes the recogniser's.
    NamedDetector detector_;
    std::string identity_;
    std::unique_ptr<SpeechModel> recogniser_;
    std::unique_ptr<DecodeQueue> queue_;
    std::deque<Recording> recordings_;
    std::size_t read_ = 0;  ///< How many of those have been read to their end.
    WindowFeeder feeder_;
};

Transcriber::Transcriber(const TranscriberOptions& options, Compute& compute, Observer& observer,
                         Cancellation& stop)
    : state_(std::make_unique<State>(options, compute, observer, stop)) {}

Transcriber::~Transcriber() = default;

std::string Transcriber::identity() const {
    return state_->identity();
}

void Transcriber::add(std::unique_ptr<AudioReader> audio, std::unique_ptr<RecordingSink> sink,
                      std::vector<WindowResult> stored) {
    state_->add(std::move(audio), std::move(sink), std::move(stored));
}

void Transcriber::finish() {
    state_->finish();
}

}  // namespace earful
