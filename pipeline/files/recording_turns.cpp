#include "pipeline/files/recording_turns.h"

#include "pipeline/files/cross_talk.h"
#include "pipeline/files/file_plan.h"

namespace earful {

std::vector<SpeakerTurn> turns_of_recording(
    AudioReader& audio, const SpeakerPlan& plan,
    const std::function<void(std::span<const float>)>& on_read, const Context& context) {
    speakers::Survey survey(plan.networks(), audio.lanes());
    CrossTalk cross_talk(audio.lanes());
    for (bool ended = false; !ended;) {
        ended = audio.read().empty();
        std::vector<float> mix(audio.lane(0).size());
        for (std::size_t lane = 0; lane < audio.lanes(); ++lane)
            std::ranges::transform(mix, audio.lane(lane), mix.begin(), std::plus());
        on_read(mix);
        for (std::size_t lane = 0; lane < audio.lanes(); ++lane)
            cross_talk.push(lane, audio.lane(lane));
        cross_talk.settle(ended);
        for (std::size_t lane = 0; lane < audio.lanes(); ++lane)
            survey.push(lane, cross_talk.output(lane));
        if (survey.has_work()) survey.work(context);
    }
    return smoothed(plan.turns_in(survey, lane_names(audio), context));
}

}  // namespace earful
