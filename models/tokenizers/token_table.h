#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "models/hub/model_files.h"
#include "support/word.h"

namespace earful {

/// A tokenizer's tokens, for turning them back into text. Immutable.
class TokenTable {
public:
    enum class Spelling : bool {
        byte_level,  ///< GPT-2's: a character for each byte.
        sentence_piece,
    };

    /// From tokenizer.json, or else vocab.json with added_tokens.json or tokenizer_config.json.
    /// `rows` is how many tokens the model has.
    TokenTable(ModelFiles& files, Spelling spelling, std::size_t rows);

    /// One more than the last id of text.
    std::size_t size() const { return pieces_.size(); }
    /// Control tokens such as "<|endoftext|>".
    const std::map<std::string, Token>& added() const { return added_; }

    /// Throws Error if there is no such control token.
    Token control(const std::string& name) const;
    /// A text token, as the file spells it.
    std::optional<Token> find(std::string_view piece) const;
    [[noreturn]] void fail_mismatched(std::string_view cause) const;

    /// Control tokens give nothing. A token may hold part of a character, so this may be invalid
    /// UTF-8.
    std::string bytes(std::span<const Token> tokens) const;

private:
    void read(const std::filesystem::path& path);

    Spelling spelling_;
    std::size_t rows_;
    std::string origin_;
    std::vector<std::string> pieces_;  ///< As the file spells them.
    std::map<std::string, Token> added_;
};

}  // namespace earful
