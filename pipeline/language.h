#pragma once

#include <string>

#include "models/recogniser.h"

namespace earful {

/// The model's code for what a user typed ("de", "DE", "pt-BR"), or empty for "auto" or nothing.
/// Throws UsageError, naming `model`, if it cannot serve the request.
std::string choose_language(const std::string& typed, const Capabilities& capabilities,
                            const std::string& model);

/// The same for a list between commas. Empty if any language is allowed.
std::vector<std::string> choose_languages(const std::string& typed,
                                          const Capabilities& capabilities,
                                          const std::string& model);

}  // namespace earful
