#include "models/voice/speakers/networks.h"

#include "models/hub/catalogue.h"
#include "models/hub/model_files.h"
#include "support/profile.h"

namespace earful::speakers {

std::unique_ptr<const Networks> load_networks(Compute& compute, const Context& context) {
    const StageScope stage(Stage::loading);
    std::string identity;
    const auto open = [&](Duty duty) {
        const std::string& name = default_for(duty);
        const auto files = locate_model(name, context.observer(), context.cancellation());
        Checkpoint checkpoint({files->require({find_in_catalogue(name)->file})});
        identity += files->identity();
        return checkpoint;
    };
    Segmenter segmenter(open(Duty::speaker_turns), compute);
    Embedder embedder(open(Duty::voice_prints), compute);
    return std::make_unique<Networks>(
        Networks{compute, std::move(segmenter), std::move(embedder), identity});
}

}  // namespace earful::speakers
