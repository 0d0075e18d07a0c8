#pragma once

#include <string>
#include <string_view>

#include "pipeline/transcript.h"

// For a model that does not say which language it wrote. 25 European languages are told apart, by
// their commonest words and their own letters.
namespace earful {

/// Empty unless one language leads by `margin` words or more.
std::string written_language(std::string_view text, int margin);

/// Gives each segment without a language the whole transcript's, unless it is clearly in another.
void fill_in_languages(Transcript& transcript);

}  // namespace earful
