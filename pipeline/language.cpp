#include "pipeline/language.h"

#include <algorithm>
#include <set>

#include "support/error.h"
#include "support/text.h"

namespace earful {

std::string choose_language(const std::string& typed, const Capabilities& capabilities,
                            const std::string& model) {
    const auto& known = capabilities.languages;
    std::string code = ascii_lowercase(trim(typed));
    if (code.empty() || code == "auto") {
        if (known.size() == 1) return known.front();
        if (capabilities.detects_language) return "";
        fail<UsageError>("{} cannot detect the language; give -l one of: {}", model,
                         join(known, " "));
    }
    code = code.substr(0, code.find_first_of("-_"));
    if (std::find(known.begin(), known.end(), code) == known.end()) {
        fail<UsageError>("{} does not know the language \"{}\"; give -l one of: {}", model, typed,
                         join(known, " "));
    }
    return code;
}

std::vector<std::string> choose_languages(const std::string& typed,
                                          const Capabilities& capabilities,
                                          const std::string& model) {
    auto parts = split(typed, ',');
    if (parts.empty()) parts.emplace_back();
    std::set<std::string> codes;
    for (const std::string& part : parts) codes.insert(choose_language(part, capabilities, model));
    if (codes.contains("")) return {};
    if (codes.size() > 1 && !capabilities.detects_language) {
        fail<UsageError>("{} cannot tell languages apart; give -l only one", model);
    }
    return {codes.begin(), codes.end()};
}

}  // namespace earful
