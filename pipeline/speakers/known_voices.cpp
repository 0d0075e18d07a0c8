#include "pipeline/speakers/known_voices.h"

#include <map>

#include "audio/audio_reader.h"
#include "pipeline/jobs/input_list.h"
#include "pipeline/speakers/survey.h"
#include "pipeline/transcript/speaker_turns.h"
#include "support/error.h"
#include "support/text.h"

namespace earful::speakers {
namespace {

constexpr std::size_t most_samples = 1000;
constexpr Samples longest_sample = milliseconds(120'000);
constexpr float enough_seconds = 60;
constexpr float least_sample_seconds = 2;
/// A cosine and no `kinship`, since little speech is no reason to believe a name more readily. It
/// is under `same_person`, because another day and another microphone change a voice.
constexpr float known_person = 0.62F;

/// Empty if nobody talks.
Cluster main_voice_in(const AudioOrigin& recording, const Networks& networks,
                      const Context& context) {
    AudioReader audio(recording, context.observer(), context.cancellation());
    Survey survey(networks, 1);
    for (auto block = audio.read(); !block.empty() && survey.length(0) < longest_sample;
         block = audio.read()) {
        survey.push(0, block);
        if (survey.has_work()) survey.work(context);
    }
    const std::vector<Cluster> people = find_people(survey.finish(context), {});
    return people.empty() ? Cluster() : people.front();
}

}  // namespace

std::vector<KnownVoice> learn_voices(const std::string& folder, const Networks& networks,
                                     const Context& context) {
    constexpr const char* layout = "put a recording of each person in it, such as Ann.wav";
    if (!is_folder(folder))
        fail("there is no folder of voices {}; make it, and {}", folder, layout);
    const InputList list = list_inputs({folder});
    if (!list.problems.empty()) throw Error(list.problems.front());
    if (list.inputs.empty()) fail("there is no audio in {}; {}", folder, layout);
    if (list.inputs.size() > most_samples)
        fail(
            "{} has {} recordings, and the limit for voices is {}; check that it is the right "
            "folder",
            folder, list.inputs.size(), most_samples);

    std::map<std::string, Cluster> by_name;
    for (const Input& input : list.inputs) {
        const auto within = std::filesystem::path(input.path).lexically_relative(folder);
        const std::string name(trim(earful::normalised(
            valid_utf8((within.has_parent_path() ? *within.begin() : within.stem()).string()))));
        if (name.empty() || is_numbered_speaker(name))
            fail("{} has a name that could not tell its speaker from a stranger; rename it",
                 input.path);
        Cluster& own = by_name[name];
        if (own.seconds >= enough_seconds) continue;
        const Cluster fresh = main_voice_in(input.path, networks, context);
        if (std::min(own.seconds, fresh.seconds) >= least_sample_seconds &&
            kinship(own, fresh) < other_person)
            context.observer().warning(
                fmt::format("{} does not sound like the other recordings of {}; give each person a "
                            "file or a folder directly in {}",
                            input.path, name, folder));
        own.add(fresh);
    }
    std::vector<KnownVoice> known;
    for (const auto& [name, cluster] : by_name) {
        if (cluster.seconds < least_sample_seconds)
            fail("{} has only {:.1f} s of speech by {}; give ten seconds or more", folder,
                 cluster.seconds, name);
        known.push_back({name, cluster});
    }
    return known;
}

Audience audience_of_voices(const std::optional<SpeakerOptions>& options) {
    Audience audience;
    if (!options || !is_folder(options->voices)) return audience;
    for (const Input& input : list_inputs({options->voices}).inputs)
        audience = audience & Audience::of(input.path);
    return audience;
}

KnownVoice learn_voice(const std::string& name, const AudioOrigin& recording,
                       const Networks& networks, const Context& context) {
    KnownVoice voice{name, main_voice_in(recording, networks, context)};
    if (voice.cluster.seconds < least_sample_seconds)
        fail("the recording of {} has only {:.1f} s of their speech; give about ten seconds", name,
             voice.cluster.seconds);
    return voice;
}

std::vector<std::string> names_of(std::span<const Cluster> people,
                                  std::span<const KnownVoice> known) {
    std::vector<Cluster> clusters;
    clusters.reserve(known.size());
    for (const KnownVoice& voice : known) clusters.push_back(voice.cluster);
    std::map<std::size_t, std::vector<std::size_t>> by_lane;
    for (std::size_t i = 0; i < people.size(); ++i) by_lane[people[i].lane].push_back(i);
    std::vector<std::string> names(people.size());
    for (const auto& [lane, members] : by_lane) {
        std::vector<Cluster> heard;
        for (const std::size_t i : members) heard.push_back(people[i]);
        for (std::size_t i = 0; const auto& match : match_up(heard, clusters, known_person))
            names[members[i++]] = match ? known[*match].name : "";
    }
    return names;
}

}  // namespace earful::speakers
