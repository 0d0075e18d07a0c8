#pragma once

#include <string>
#include <vector>

// Languages' codes and English names.
namespace earful {

/// The code for a name in English, in any case. Anything else comes back as it is.
std::string code_of_language(const std::string& name);

/// In English. An unknown code comes back as it is.
std::string name_of_language(const std::string& code);

/// The codes in what a user typed ("de", "DE", "pt-BR", "de,fr"). Empty for "auto" or nothing.
std::vector<std::string> parse_languages(const std::string& typed);

}  // namespace earful
