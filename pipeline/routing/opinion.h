#pragma once

#include "pipeline/routing/passage.h"
#include "pipeline/routing/running_clip.h"
#include "pipeline/routing/team.h"

// Asking one model about one passage.
namespace earful::routing {

/// A live word this probable needs no second hearing.
inline constexpr float sure_word = 0.8F;

bool surely_end_sentence(std::span<const Word> words);

/// What one model makes of a passage.
struct Opinion {
    std::vector<Word> words;  ///< On the clip's clock, each with its author.
    float silence = 0;        ///< Its probability that nobody speaks, if it can say.
    bool has_looped = false;  ///< Its words are what is left of a loop or a cry.

    std::string text() const { return text_of(words); }
    float confidence() const { return confidence_of(words); }
    /// The words that start in `time`.
    Opinion within(Interval time) const;
    /// Where the most speech of the passage lies between two words, or beyond them.
    Interval widest_hole(const Passage& passage) const;
    /// How much speech that is.
    Samples longest_hole(const Passage& passage) const {
        return passage.speech_within(widest_hole(passage));
    }
    /// Whether it has no words but sounds such as "oh" and "yeah", which is how models spell noise.
    bool has_only_fillers() const;

    void append(Opinion later);
    void label(const std::string& language);
};

struct KeptSounding;

/// One decoding of a clip, by as many calls on as many models as it takes.
struct Inquiry {
    Team& team;
    const DecodeRequest& request;
    Context& context;
    std::vector<KeptSounding>& soundings;  ///< Of this clip, from any of its decodings.
    ClipStream* encoded = nullptr;  ///< The first model's copy of the whole clip, if it has one.

    const Circumstances& known() const { return request.circumstances; }
    /// A model that takes a language detects it if `language` is empty, among `allowed` if any.
    Opinion ask(Member& member, const Passage& passage, const std::string& language,
                std::span<const std::string> allowed = {}) const;
    /// Asks the first model about the whole of a live clip, through its running copy.
    Opinion follow(const Passage& clip, const std::string& language, RunningClip& running) const;
};

}  // namespace earful::routing
