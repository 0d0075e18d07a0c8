#pragma once

#include <map>
#include <span>
#include <string>

#include "pipeline/style/rewriting.h"
#include "pipeline/style/term_list.h"

namespace earful::style {

/// Replaces whole words and phrases in any language, whatever their case and hyphens. One with
/// a capital and no accents, as a name is typed, is also found with accents. The longest
/// wins, and its result is not looked at again. Immutable.
class Replacer {
public:
    explicit Replacer(std::span<const Replacement> replacements);

    Rewritten apply(const Excerpt& excerpt) const;

private:
    struct Target {
        std::string key;  ///< Its words, with a space after each.
        bool takes_accents;
        std::string text;
    };

    /// Null if there is none.
    const std::string* target_for(const std::string& key, const std::string& bare_key) const;

    std::multimap<std::string, Target> targets_;  ///< By their keys without accents.
};

}  // namespace earful::style
