#pragma once

#include <algorithm>

#include "models/hub/capabilities.h"

// The times that govern live transcription.
namespace earful {

/// When live speech is decoded and committed. Some lengths follow the model.
struct LivePolicy {
    // Utterances.
    static constexpr Samples pre_roll = milliseconds(400);
    /// A pause this long starts the final pass, in the hope that the utterance is over.
    static constexpr Samples tail = milliseconds(200);
    static constexpr Samples closing_pause = milliseconds(600);

    // Passes.
    static constexpr Samples draft_interval = milliseconds(500);
    Samples longest_clip;
    /// A longer clip is cut back to about half of this, among its committed words.
    Samples roomy_clip;

    // A word is committed once two passes agree on it and `margin` of audio follows it, or once
    // `overdue` follows it.
    static constexpr Samples margin = milliseconds(1200);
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
        if (has_word_times || clip < roomy_clip) return closing_pause;
        if (clip < roomy_clip * 3 / 2) return tail;
        return clip < longest_clip - tail ? milliseconds(20) : 0;
    }

    explicit LivePolicy(const Capabilities& can)
        : longest_clip(std::min(milliseconds(24'000), can.longest_clip)),
          roomy_clip(std::min(milliseconds(8000), longest_clip / 2)),
          overdue(std::min(milliseconds(3000), longest_clip / 4)),
          has_word_times(can.times_words) {}
};

}  // namespace earful
