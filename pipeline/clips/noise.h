#pragma once

#include "models/speech_model.h"

// A gate lets barks, engines and the like through, and a recogniser then spells them.
namespace earful {

/// How likely it is that nobody speaks in a clip of that length, which has been decoded. A model
/// that cannot say shows it by writing far less than anyone speaks.
float silence_in(ClipStream& clip, const Recognition& recognition, Samples length,
                 Context& context);

/// Whether the model's own figures say that a clip held no speech. `silence` is from `silence_in`.
bool is_noise(const Recognition& recognition, float silence);

/// Whether a word draws a sound out as no language does, as in "Ahhhh" and "Hahahaha".
bool is_cry(const Word& word);

}  // namespace earful
