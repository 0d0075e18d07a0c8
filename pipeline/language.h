#pragma once

#include <string>
#include <vector>

#include "models/capabilities.h"

namespace earful {

/// The code for a name in English, in any case. Anything else comes back as it is.
std::string code_of_language(const std::string& name);

/// In English. An unknown code comes back as it is.
std::string name_of_language(const std::string& code);

/// The codes in what a user typed ("de", "DE", "pt-BR", "de,fr"). Empty for "auto" or nothing.
std::vector<std::string> parse_languages(const std::string& typed);

/// What a model that can serve those is to choose among; empty for any. A model that must be left
/// to itself gets one language, whose code is empty.
std::vector<std::string> languages_for(const Capabilities& can, std::vector<std::string> codes);

}  // namespace earful
