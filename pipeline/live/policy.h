#pragma once

#include <algorithm>

#include "support/clock.h"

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

    // Backlogs, as speech that has not been decoded.
    /// Beyond this, a backlog that is still growing is halved.
    Samples hopeless_backlog = milliseconds(60'000);
    /// Beyond this it is halved at once, as while a model downloads.
    Samples largest_backlog = milliseconds(600'000);

    /// For a recogniser whose clips last at most `window`.
    LivePolicy fitted_to(Samples window) const {
        LivePolicy fitted = *this;
        fitted.longest_clip = std::min(longest_clip, window);
        fitted.roomy_clip = std::min(roomy_clip, fitted.longest_clip / 2);
        fitted.overdue = std::min(overdue, fitted.longest_clip / 4);
        return fitted;
    }
};

}  // namespace earful
