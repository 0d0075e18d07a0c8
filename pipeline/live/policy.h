#pragma once

#include <algorithm>

#include "models/hub/capabilities.h"

namespace earful {

/// When live speech is decoded and committed. docs/benchmarks.md compares the alternatives.
struct LivePolicy {
    // Utterances.
    Samples pre_roll = milliseconds(400);
    /// A pause this long starts the final pass, in the hope that the utterance is over.
    Samples tail = milliseconds(200);
    Samples closing_pause = milliseconds(600);

    // Passes.
    Samples draft_interval = milliseconds(500);
    /// A longer clip is cut back to about half of this, among its committed words.
    Samples roomy_clip = milliseconds(8000);
    Samples longest_clip = milliseconds(24'000);
    bool quick_drafts = true;
    bool quick_finals = true;
    bool uses_context = true;

    // A word is committed once two passes agree on it and `margin` of audio follows it, or once
    // `overdue` follows it.
    Samples margin = milliseconds(1200);
    Samples overdue = milliseconds(3000);

    /// Without them a word is committed once two passes agree on it and on the next, and a clip
    /// cannot be cut among its words.
    bool has_word_times = true;

    // Backlogs, as speech that has not been decoded.
    /// Beyond this, a backlog that is still growing is halved.
    Samples hopeless_backlog = milliseconds(60'000);
    /// Beyond this it is halved at once, as while a model downloads.
    Samples largest_backlog = milliseconds(600'000);

    /// The pause that ends an utterance whose clip is so long. One that cannot be cut must end in
    /// time.
    Samples closing_pause_after(Samples clip) const {
        if (has_word_times || clip < roomy_clip) return closing_pause;
        if (clip < roomy_clip * 3 / 2) return tail;
        return clip < longest_clip - tail ? milliseconds(20) : 0;
    }

    LivePolicy fitted_to(const Capabilities& can) const {
        LivePolicy fitted = *this;
        fitted.has_word_times = can.times_words;
        fitted.longest_clip = std::min(longest_clip, can.longest_clip);
        fitted.roomy_clip = std::min(roomy_clip, fitted.longest_clip / 2);
        fitted.overdue = std::min(overdue, fitted.longest_clip / 4);
        return fitted;
    }
};

}  // namespace earful
