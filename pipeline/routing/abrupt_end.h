#pragma once

#include "pipeline/routing/opinion.h"

// Drops the words that a model makes up to finish a sentence that was cut off.
namespace earful::routing {

/// Where audio stops in the middle of a sentence, a model may finish the sentence. Takes out the
/// unlikely words of the last moment, unless the listener hears them too.
void drop_words_past_the_end(const Inquiry& inquiry, const Passage& passage, Opinion& opinion);

/// The same, given another model's opinion on speech that ends at `end`.
void drop_unconfirmed_end(Opinion& opinion, const Opinion& other, Samples end);

}  // namespace earful::routing
