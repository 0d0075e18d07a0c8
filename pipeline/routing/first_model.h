#pragma once

#include "pipeline/routing/opinion.h"

// Getting words from the first model, and what to do where it has few.
namespace earful::routing {

/// Less speech than this is short: too little to be sure of its language, or to fetch a model for.
inline constexpr Samples short_speech = milliseconds(2000);

/// The model scales each frequency by its spread over the clip. Much silence beside little speech
/// puts that speech outside all that it was trained on, and it writes nothing, so such clips are
/// trimmed. `language` may be empty.
Opinion ask_first(const Inquiry& inquiry, const Passage& passage, const std::string& language);

/// The same for the whole of a live clip, at the cost of little more than its new audio. It is
/// encoded anew if its last words are in doubt, and without its lead if speech was skipped. Gives
/// nothing for a clip that `ask_first` would hear better.
std::optional<Opinion> follow_first(const Inquiry& inquiry, const Passage& clip,
                                    const std::string& language, RunningClip& running);

/// As `ask_first`, in parts of a few seconds, in which it does not drift into English.
Opinion ask_first_in_parts(const Inquiry& inquiry, const Passage& passage,
                           const std::string& language);

/// The model may skip a sentence, as after a cut or a change of voice. Other stretches are heard
/// again whole, by the review; in a passage of only one, this hears just what was skipped.
void fill_hole(const Inquiry& inquiry, const Passage& passage, const std::string& language,
               Opinion& opinion);

/// Whether its words are so few or so unsure that they may be noise, or a word that was missed.
bool is_thin(const Opinion& opinion);

/// Whether the listener's opinion is evidence that nobody speaks, whatever `first` wrote.
bool hears_noise(const Opinion& listener, const Opinion& first);

/// Takes out the unsure words of each stretch in which the listener hears noise.
void drop_noises(const Inquiry& inquiry, const Passage& passage, Opinion& opinion);

}  // namespace earful::routing
