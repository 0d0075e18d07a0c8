#pragma once

#include <map>
#include <span>
#include <string>

#include "pipeline/style/rewriting.h"
#include "pipeline/style/term_list.h"

namespace earful::style {

/// Replaces whole words and phrases in any language, whatever their case and hyphens. The longest
/// wins, and its result is not looked at again. Immutable.
class Replacer {
public:
    explicit Replacer(std::span<const Replacement> replacements);

    Rewritten apply(const Excerpt& excerpt) const;

private:
    std::map<std::string, std::string> targets_;  ///< By their words, with a space after each.
};

}  // namespace earful::style
