#include "pipeline/clips/clip_encoding.h"

#include "models/speech/families.h"
#include "models/store/choice.h"
#include "support/error.h"
#include "support/platform/machine.h"

namespace earful {

std::string encode_clip(AudioReader& audio, const std::string& model, Compute& compute,
                        Observer& observer, const Cancellation& cancellation) {
    const auto source = find_recogniser(model, observer, cancellation);
    check_memory(source->parameters(), compute.precision(), usable_memory(), model);
    const Samples longest = source->capabilities().longest_clip;
    std::vector<float> samples;
    for (auto block = audio.read(); !block.empty(); block = audio.read()) {
        samples.insert(samples.end(), block.begin(), block.end());
        if (audio.position() > longest) {
            fail("{} is longer than the {:g} s that {} encodes at once; cut a clip from it",
                 audio.source(), to_seconds(longest), model);
        }
    }
    const auto recogniser = source->load(compute, cancellation);
    const auto clip = recogniser->open_clip();
    clip->append(samples);
    Context context(cancellation, observer);
    const auto [tensors, scale] = clip->tensors(context);

    std::map<std::string, std::string> metadata{
        {"version", "1"},
        {"model", model},
        {"precision", std::string(name_of(compute.precision()))},
        {"duration", fmt::format("{:.3f}", to_seconds(audio.position()))}};
    if (scale) metadata["scale"] = fmt::format("{}", *scale);
    return to_safetensors(tensors, metadata);
}

}  // namespace earful
