#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "models/tokenizers/token_table.h"
#include "support/pattern.h"

namespace earful {

/// Tokenises as GPT-2 does, for a vocabulary whose ids are in the order of its merges. Immutable.
class BytePairEncoder {
public:
    // Each matches the stretches that no token crosses.
    static constexpr std::string_view gpt2_pattern =
        R"('(?:s|t|re|ve|m|ll|d)| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+)";
    static constexpr std::string_view qwen2_pattern =
        R"((?i:'(?:s|t|re|ve|m|ll|d))|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*)"
        R"(|\s*[\r\n]+|\s+(?!\S)|\s+)";

    /// Indexes the whole vocabulary. `pattern` must outlive this object.
    BytePairEncoder(const TokenTable& table, std::string_view pattern);

    /// `text` is valid UTF-8. It never becomes a control token.
    std::vector<Token> encode(std::string_view text) const;

private:
    Pattern pattern_;
    std::unordered_map<std::string, Token> ranks_;
};

}  // namespace earful
