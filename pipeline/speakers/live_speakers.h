#pragma once

#include "pipeline/speakers/speaker_plan.h"
#include "pipeline/transcript/events.h"

namespace earful {

/// Says who speaks as words are committed, from the speech so far, and at the end from all of it.
/// One thread at a time.
class LiveSpeakers {
public:
    /// `sources` are named as events name them. `plan` must outlive this object.
    LiveSpeakers(const SpeakerPlan& plan, std::vector<std::string> sources);

    void hear(std::size_t source, std::span<const float> samples, const Context& context);
    /// The commit with its `person`, in parts if that changes. Its audio has been heard.
    std::vector<CommitEvent> label(const CommitEvent& commit, const Context& context);
    /// Labels a transcript whose speakers are still its sources. Call it last.
    void settle(Transcript& transcript, const Context& context);

private:
    struct Recent {
        std::vector<float> audio;
        Samples start = 0;
        std::string person;  ///< Who spoke last.
    };

    struct Badge {
        std::size_t number = 0;  ///< Zero until it is needed.
        Samples since = 0;
    };

    /// From the ten seconds that end a little after `time`.
    std::vector<SpeakerTurn> turns_around(std::size_t source, Interval time,
                                          const Context& context);
    std::vector<SpeakerTurn> surveyed_turns(std::size_t source, Interval time);
    std::vector<SpeakerTurn> turns_in(std::span<const speakers::Observation> observed,
                                      Samples origin);
    void learn(const speakers::Cluster& remark);
    /// Puts the clusters of all the speech so far in place of the people, who keep their numbers.
    void reconsider();
    std::string name_of(std::size_t person);

    const SpeakerPlan& plan_;
    std::vector<std::string> sources_;
    std::vector<Recent> recent_;
    speakers::Survey survey_;
    std::vector<speakers::Cluster> people_;
    std::vector<Badge> badges_;   ///< One for each of them.
    std::size_t numbers_ = 0;     ///< How many have been given.
    std::size_t considered_ = 0;  ///< Of the survey's observations.
};

}  // namespace earful
