#pragma once

#include <algorithm>
#include <optional>

#include "models/hub/capabilities.h"

// The times that govern live transcription.
namespace earful {

/// How often an utterance is decoded, and how soon its words are committed.
struct Pace {
    Samples draft_interval = milliseconds(500);
    /// A longer clip is cut back to about half of this, among its committed words.
    Samples roomy_clip = 0;
    // A word is committed once two passes agree on it, its probability is `sure`, and `margin` of
    // audio follows it.
    float sure = 0;
    Samples margin = milliseconds(1200);
    /// If set, a pause this long gets a pass, which commits a sentence that is surely over. The
    /// final pass then commits all that it hears, without waiting for the utterance to close.
    std::optional<Samples> glance;
    /// If set, this much audio after a last word that two passes agree on counts as such a pause.
    /// To the gate, a laugh or a drawn-out "um" is none.
    std::optional<Samples> wordless;
};

/// When live speech is decoded and committed. Some lengths follow the model.
struct LivePolicy {
    // Utterances.
    static constexpr Samples pre_roll = milliseconds(400);
    /// A pause this long parts two stretches of speech.
    static constexpr Samples short_pause = milliseconds(200);
    /// A pause this long starts the final pass, in the hope that the utterance is over.
    Samples tail = short_pause;
    static constexpr Samples closing_pause = milliseconds(600);
    /// How much of the speech before an utterance the model may hear with it.
    Samples lead = 0;
    static constexpr Samples longest_pause_after_lead = milliseconds(5000);

    // Passes.
    Samples longest_clip;
    Pace careful;
    Pace routine;  ///< For as long as the passes are.
    /// A word is committed in any case once this much audio follows it.
    Samples overdue;

    /// Without them a word is committed once two passes agree on it and on the next, and a clip
    /// cannot be cut among its words.
    bool has_word_times;

    // Backlogs, as speech that has not been decoded.
    /// Beyond this, a backlog that is still growing is halved.
    static constexpr Samples hopeless_backlog = milliseconds(60'000);
    /// Beyond this it is halved at once, as while a model downloads.
    static constexpr Samples largest_backlog = milliseconds(600'000);

    /// The pause that ends an utterance whose clip is so long. One that cannot be cut must end in
    /// time.
    Samples closing_pause_after(Samples clip) const {
        if (has_word_times || clip < careful.roomy_clip) return closing_pause;
        if (clip < careful.roomy_clip * 3 / 2) return tail;
        return clip < longest_clip - tail ? milliseconds(20) : 0;
    }

    explicit LivePolicy(const Capabilities& can)
        : longest_clip(std::min(milliseconds(24'000), can.longest_clip)),
          overdue(std::min(milliseconds(3000), longest_clip / 4)),
          has_word_times(can.times_words) {
        careful.roomy_clip = std::min(milliseconds(8000), longest_clip / 2);
        routine = careful;
        if (!can.grows_cheaply) return;
        tail = milliseconds(340);  // With less of a pause, it ends many a sentence with a comma.
        lead = std::min(milliseconds(4000), can.longest_clip - longest_clip);
        routine = {.draft_interval = milliseconds(300),
                   .roomy_clip = longest_clip * 2 / 3,
                   .sure = 0.8F,
                   .margin = milliseconds(550),
                   .glance = milliseconds(120),
                   .wordless = milliseconds(650)};
    }
};

}  // namespace earful
