#include "pipeline/language.h"

#include <algorithm>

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

}  // namespace earful
