#include "pipeline/speakers/speaker_plan.h"

#include <fmt/ranges.h>

#include <set>
#include <utility>

#include "pipeline/speakers/stitching.h"
#include "pipeline/style/restyler.h"
#include "support/error.h"
#include "support/fingerprint.h"

namespace earful {

std::unique_ptr<const SpeakerPlan> SpeakerPlan::make(
    const SpeakerOptions& options, Compute& compute, const Context& context,
    const std::vector<Replacement>& replacements) try {
    auto plan = std::make_unique<SpeakerPlan>(options, compute, context);
    if (replacements.empty()) return plan;
    const Restyler restyler(Style::verbatim, replacements);
    for (speakers::KnownVoice& voice : plan->known_)
        plan->given_names_.push_back(std::exchange(voice.name, restyled(voice.name, restyler)));
    return plan;
} catch (const Error& error) {
    if (!options.is_discreet) throw;
    context.observer().warning("speakers are not told apart: " + error.cause());
    return nullptr;
}

SpeakerPlan::SpeakerPlan(SpeakerOptions options, Compute& compute, const Context& context)
    : options_(std::move(options)), networks_(speakers::load_networks(compute, context)) {
    if (!options_.voices.empty())
        known_ = speakers::learn_voices(options_.voices, *networks_, context);
    for (const auto& [name, recording] : options_.samples)
        known_.push_back(speakers::learn_voice(name, recording, *networks_, context));
}

std::string SpeakerPlan::given_names_in(const Transcript& transcript) const {
    const std::set<std::string> present = speakers_in(transcript);
    std::string names;
    for (std::size_t index = 0; index < given_names_.size(); ++index) {
        if (present.contains(known_[index].name)) names += ' ' + given_names_[index];
    }
    return names;
}

std::string SpeakerPlan::identity() const {
    std::string all =
        fmt::format("{} {} {} {} {}", networks_->identity, name_of(networks_->compute.precision()),
                    options_.fewest, options_.most, options_.is_discreet);
    for (const auto& [name, cluster] : known_) all += fmt::format(" {} {}", name, cluster.sum);
    return fingerprint_of(all);
}

std::vector<SpeakerTurn> SpeakerPlan::turns_in(speakers::Survey& survey,
                                               std::span<const std::string> sources,
                                               const Context& context) const {
    const std::vector<speakers::Observation> observations = survey.finish(context);
    const std::vector<speakers::Cluster> people = speakers::find_people(observations, options_);
    std::vector<speakers::Run> runs;
    for (std::size_t lane = 0; lane < sources.size(); ++lane) {
        context.checkpoint();
        const auto own =
            std::ranges::equal_range(observations, lane, {}, &speakers::Observation::lane);
        std::ranges::copy(speakers::stitch(own, people), std::back_inserter(runs));
    }
    std::ranges::stable_sort(runs, {}, [](const speakers::Run& run) { return run.time.start; });

    std::vector<std::string> names = speakers::names_of(people, known_);
    std::vector<SpeakerTurn> turns;
    for (std::size_t strangers = 0; const auto& [time, person, lane] : runs) {
        const Interval heard = overlap_of(time, {0, survey.length(lane)});
        if (heard.length() == 0) continue;
        if (names[person].empty()) names[person] = numbered_speaker(++strangers);
        turns.push_back({heard, names[person], sources[lane]});
    }
    return turns;
}

void SpeakerPlan::label(Transcript& transcript, std::span<const SpeakerTurn> turns) const {
    if (!options_.is_discreet) return label_speakers(transcript, turns);
    const auto labels_in = [](const Transcript& one) {
        std::set<std::string> labels;
        for (const Transcript::Segment& segment : one.segments) labels.insert(segment.speaker);
        return labels;
    };
    Transcript labelled = transcript;
    label_speakers(labelled, turns);
    const std::set<std::string> people = labels_in(labelled);
    if (people.size() > labels_in(transcript).size() ||
        !std::ranges::all_of(people, is_numbered_speaker))
        transcript = std::move(labelled);
}

}  // namespace earful
