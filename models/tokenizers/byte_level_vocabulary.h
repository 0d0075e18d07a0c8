#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "models/hub/model_files.h"
#include "models/tokenizers/token.h"

namespace earful {

/// The tokens of a GPT-2 style byte-level BPE, for turning them back into text. Immutable.
class ByteLevelVocabulary {
public:
    /// From tokenizer.json, or else vocab.json and added_tokens.json.
    explicit ByteLevelVocabulary(ModelFiles& files);

    /// One more than the last id of text.
    std::size_t size() const { return pieces_.size(); }
    /// Control tokens such as "<|endoftext|>".
    const std::map<std::string, Token>& added() const { return added_; }

    /// Added tokens give nothing. A token may hold part of a character, so this may be invalid
    /// UTF-8.
    std::string bytes(std::span<const Token> tokens) const;

private:
    void read(const std::filesystem::path& path);

    std::vector<std::string> pieces_;  ///< As the file spells them: a character for each byte.
    std::map<std::string, Token> added_;
};

}  // namespace earful
