#pragma once

#include <map>
#include <string>
#include <vector>

#include "models/decoding/candidates.h"
#include "models/speech_model.h"
#include "models/tokenizers/token_table.h"

// Canary's tokens, and the prompt that names the language and the task.
namespace earful::canary {

/// A checkpoint's tokens and what they mean. Immutable.
struct Vocabulary {
    Vocabulary(ModelFiles& files, std::size_t size);

    /// Throws UsageError for a language that the model lacks.
    std::vector<Token> prompt(const DecodeRequest& request) const;

    TokenTable table;
    TokenRules rules;
    std::map<std::string, Token> languages;
    std::vector<Token> before_languages;  ///< The prompt's start.
    std::vector<Token> after_languages;
    Token no_speech;
};

}  // namespace earful::canary
