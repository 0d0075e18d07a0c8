#include "pipeline/files/file_plan.h"

#include <fmt/ranges.h>

#include <map>
#include <set>

#include "audio/live/device.h"
#include "pipeline/routing/numbers.h"
#include "pipeline/transcript/language.h"
#include "pipeline/transcript/written_language.h"
#include "support/error.h"
#include "support/fingerprint.h"
#include "support/text.h"

namespace earful {
namespace {

Needs needs_of(const TranscriberOptions& options, const TermList& list) {
    return {Use::files, parse_languages(options.language), options.translate, !list.terms.empty(),
            options.beams > 1};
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

/// Empty by default, so that what earlier releases have done still counts.
std::string identity_of(Style style, const TermList& list) {
    std::string identity(style == Style::written ? "" : name_of(style));
    for (const auto& [from, to] : list.replacements) identity += fmt::format("\n{}\t{}", from, to);
    return identity;
}

void move_later(WindowResult& result, Samples by) {
    const auto move = [by](Interval& time) { time = {time.start + by, time.end + by}; };
    for (Transcript::Gap& gap : result.gaps) move(gap.time);
    for (Transcript::Segment& segment : result.segments) {
        move(segment.time);
        for (Word& word : segment.words) move(word.time);
    }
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

std::vector<std::string> lane_names(const AudioReader& audio) {
    const std::size_t lanes = audio.lanes();
    if (audio.has_companion())
        return {std::string(name_of(DeviceKind::microphone)),
                std::string(name_of(DeviceKind::system))};
    if (lanes == 1) return {""};
    if (lanes == 2) return {"left", "right"};
    std::vector<std::string> names;
    while (names.size() < lanes) names.push_back(fmt::format("channel {}", names.size() + 1));
    return names;
}

FilePlan::FilePlan(TranscriberOptions options, ModelCache& cache, const Context& context)
    : options_(with_timing(std::move(options))),
      list_(parse_term_lists(options_.hints)),
      restyler_(options_.style, list_.replacements),
      lineup_(needs_of(options_, list_), options_.model, cache, context),
      gate_compute_(cache.precision(), 1) {
    const Capabilities& can = lineup_.capabilities();
    if (!options_.aligner.empty() && can.times_words)
        fail<UsageError>({Remedy::unset(Option::aligner)}, "{} times its own words",
                         lineup_.name());
    if (options_.timing == Timing::word && !can.times_words)
        lineup_.add_aligner(
            options_.aligner.empty() ? default_for(Duty::aligner) : options_.aligner, context);

    languages_ = languages_for(can, parse_languages(options_.language));
    settings_ = {
        .task = options_.translate ? Task::translate : Task::transcribe,
        .beams = options_.beams,
        .hints = Hints(list_.terms, lineup_.source()),
        // A translation's words do not follow the speech in time.
        .time_words = options_.timing != Timing::segment && can.times_words && !options_.translate,
        .checks_coverage = options_.gate != no_detector,
        .has_clock = can.times_words,
        .resamples = can.takes_language,
        .script = script_asked_in(options_.language)};
    limits_ = WindowLimits::suited_to(can, options_.longest_cue.value_or(can.longest_clip));
    detector_ = load_detector(options_.gate, gate_compute_, context.observer(),
                              context.cancellation(), Fallback::builtin, Quantise::allowed);
    if (options_.speakers)
        speakers_ =
            SpeakerPlan::make(*options_.speakers, cache.compute(), context, list_.replacements);
    identity_ = fingerprint_of(
        fmt::format("{} {} {} {} {} {} {} {} {} {} {}", lineup_.name(), lineup_.identity(context),
                    name_of(cache.precision()), detector_.name, detector_.identity, languages_,
                    options_.translate, settings_.beams, list_.terms, settings_.time_words,
                    limits_.length) +
        (settings_.script == ChineseScript::traditional ? " traditional" : "") +
        (speakers_ ? speakers_->identity() : "") + identity_of(options_.style, list_));
}

std::size_t FilePlan::jobs_at_once() {
    const auto batch = lineup_.load(Context()).model->open_batch();
    constexpr std::size_t unbatched = 8;  // With fewer short clips in hand, a core runs dry.
    return 2 + (batch ? std::max(batch->capacity(), options_.batch_size) : unbatched);
}

Transcript FilePlan::assemble(const AudioReader& audio, std::vector<WindowResult> results,
                              Observer& observer) const {
    Transcript transcript;
    transcript.source = audio.source();
    transcript.track = audio.track().number;
    transcript.has_split_channels = audio.lanes() > 1 && !audio.has_companion();
    transcript.duration = audio.whole_length();
    transcript.model = lineup_.name();
    transcript.precision = gate_compute_.precision();
    transcript.gate = detector_.name;
    transcript.task = settings_.task;
    transcript.timed_words = settings_.time_words;
    if (languages_.size() == 1) transcript.language = languages_.front();
    for (const Interval time : audio.damage())
        transcript.gaps.push_back({time, gap_reason::damaged});

    std::ranges::sort(results, {},
                      [](const auto& result) { return std::pair(result.time.start, result.lane); });
    const std::vector<std::string> lanes = lane_names(audio);
    for (WindowResult& result : results) {
        move_later(result, audio.origin());
        const std::string& speaker = lanes.at(result.lane);
        for (auto& segment : result.segments)
            transcript.segments.emplace_back(std::move(segment)).speaker = speaker;
        for (auto& gap : result.gaps)
            transcript.gaps.emplace_back(std::move(gap)).speaker = speaker;
    }
    relabel_if_mistold(transcript);
    fill_in_languages(transcript);
    transcript.credit_models();
    transcript.put_in_order();
    warn_of_doubts(transcript, observer);
    return transcript;
}

// A model that takes no language writes what it hears, whatever was asked for.
void FilePlan::relabel_if_mistold(Transcript& transcript) const {
    constexpr int clear_margin = 3;
    if (lineup_.capabilities().takes_language || transcript.segments.empty() ||
        lineup_.capabilities().languages.size() == 1)
        return;
    const std::string asked = std::exchange(transcript.language, "");
    const std::string written = written_language(transcript.text(), clear_margin);
    if (written.empty() || written == asked ||
        std::ranges::any_of(transcript.segments,
                            [&](const auto& segment) { return segment.language != asked; }))
        return;
    for (auto& segment : transcript.segments) segment.language.clear();
}

void FilePlan::warn_of_doubts(const Transcript& transcript, Observer& observer) const {
    const auto& known = lineup_.capabilities().languages;
    const std::vector<std::string> asked = parse_languages(options_.language);
    std::set<std::string> told(asked.begin(), asked.end());
    for (const Transcript::Segment& segment : transcript.segments) {
        if (!asked.empty() && !segment.language.empty() && told.insert(segment.language).second)
            observer.warning(fmt::format("{} has {} from {}, which is written as it was spoken",
                                         transcript.source, name_of_language(segment.language),
                                         clock_text(to_seconds(segment.time.start))));
    }
    if (transcript.timed_words && !transcript.language.empty() &&
        !std::ranges::binary_search(known, transcript.language)) {
        observer.warning(fmt::format(
            "{} is in {}, which the aligner does not know, so its word times may be wrong",
            transcript.source, transcript.language));
    }
    const auto is_unhinted = [&](const Transcript::Segment& segment) {
        return !std::ranges::binary_search(lineup_.source().capabilities().languages,
                                           segment.language) &&
               !segment.language.empty();
    };
    if (const auto found = std::ranges::find_if(transcript.segments, is_unhinted);
        !list_.terms.empty() && !lineup_.capabilities().takes_language &&
        found != transcript.segments.end())
        observer.warning(
            fmt::format("{} has {}, which gets the hints only if that language is chosen",
                        transcript.source, name_of_language(found->language)));
    for (const std::string& warning : warnings_for(transcript)) observer.warning(warning);
}

}  // namespace earful
