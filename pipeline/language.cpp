#include "pipeline/language.h"

#include <set>

#include "support/text.h"

namespace earful {

std::vector<std::string> parse_languages(const std::string& typed) {
    std::set<std::string> codes;
    for (const std::string& part : split(typed, ',')) {
        const std::string code = ascii_lowercase(trim(part));
        if (code.empty() || code == "auto") return {};
        codes.insert(code.substr(0, code.find_first_of("-_", 1)));
    }
    return {codes.begin(), codes.end()};
}

std::vector<std::string> languages_for(const Capabilities& can, std::vector<std::string> codes) {
    if (can.languages.size() == 1) return can.languages;
    if (!can.takes_language && codes.size() != 1) return {""};
    return codes;
}

}  // namespace earful
