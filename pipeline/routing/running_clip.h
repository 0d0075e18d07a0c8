#pragma once

#include <memory>

#include "models/speech_model.h"

namespace earful::routing {

/// The first model's own copy of a live clip, which lasts from one pass to the next so that little
/// of it is encoded twice. It starts with a lead, the speech before the clip, since the model
/// mishears much of a short turn that it hears alone.
class RunningClip {
public:
    /// `model` must outlive this object.
    RunningClip(const SpeechModel& model, std::span<const float> lead);

    bool has_lead() const { return !lead_.empty(); }
    bool has_begun() const { return clip_ != nullptr; }
    /// Has the next decoding encode it all again, so that its early frames hear the later ones.
    /// No more of the lead is kept than `longest_lead`.
    void start_again(Samples longest_lead);
    /// Whether it has grown enough since this last said yes to be worth hearing another way.
    bool admits_rival();
    /// `audio` is the whole clip so far, and the words are of that alone.
    Recognition decode(std::span<const float> audio, const std::string& language,
                       std::shared_ptr<const TermTree> terms, Context& context);

private:
    const SpeechModel* model_;
    std::vector<float> lead_;
    std::unique_ptr<ClipStream> clip_;
    Samples next_rival_at_ = 0;
};

}  // namespace earful::routing
