#pragma once

#include "models/recogniser.h"

// A gate lets barks, engines and the like through, and a recogniser then spells them.
namespace earful {

/// Whether the model's own figures say that a clip held no speech. `silence` is its
/// `ClipStream::silence_probability`.
bool is_noise(const Recognition& recognition, float silence);

/// Whether a word draws a sound out as no language does, as in "Ahhhh" and "Hahahaha".
bool is_cry(const Word& word);

}  // namespace earful
