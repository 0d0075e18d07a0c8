#include "pipeline/routing/language_watch.h"

#include "pipeline/routing/first_model.h"
#include "pipeline/routing/spoken_language.h"

namespace earful::routing {

// A clip is left whole unless all of it is in such a language, for its words may have no times.
void LanguageWatch::review(const Passage& clip, Recognition& recognition, Context& context) {
    constexpr float sure = 0.9F;
    constexpr Samples longest = milliseconds(8000);
    const bool is_sure = !recognition.phrases.empty() && recognition.confidence >= sure;
    if (is_sure || clip.speech_length() < short_speech ||
        !listener_.try_to_load(context, without_listener))
        return;

    std::string language;
    const auto reason = [&] {
        return language_gap(language, watched_.name() + " lacks it, so name no model");
    };
    for (const Passage& part : clip.in_parts(longest)) {
        if (part.speech_length() < short_speech && !language.empty()) continue;
        const Sounding sounding = sound_out(listener_.model(), part, longest, {}, context);
        const std::string heard = sounding.likeliest();
        if (sounding.probability_of(heard) >= sure && !watched_.knows(heard)) {
            language = heard;
        } else if (part.speech_length() >= short_speech) {
            if (!language.empty())
                context.observer().warning("some words are wrong, for they are in another " +
                                           reason());
            return;
        }
    }
    if (language.empty()) return;
    recognition = {};
    recognition.omissions = {{clip.spoken(), reason()}};
}

}  // namespace earful::routing
