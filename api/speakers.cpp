#include <earful/speakers.h>

#include "call.h"
#include "pipeline/engine/engine.h"
#include "pipeline/files/recording_turns.h"

namespace earful::v1 {

std::vector<Turn> find_speakers(const Audio& audio, const SpeakerOptions& options,
                                const Watch& watch) {
    return api::guarded([&] {
        api::Call call(watch);
        const auto inner = api::speaker_options(options.fewest, options.most, options.voices);
        const auto reader = call.open_whole(audio);
        const auto engine = api::shared_engine(options.threads, "");
        const Context context(call.cancellation(), call);
        const SpeakerPlan plan(inner, engine->compute(), context);
        const auto on_read = [&](std::span<const float>) { call.report(reader->position()); };
        std::vector<Turn> turns;
        for (const SpeakerTurn& turn : turns_of_recording(*reader, plan, on_read, context))
            turns.push_back({to_seconds(turn.time.start), to_seconds(turn.time.end), turn.speaker});
        return turns;
    });
}

}  // namespace earful::v1
