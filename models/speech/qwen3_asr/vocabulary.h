#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "models/decoding/candidates.h"
#include "models/tokenizers/byte_pair_encoder.h"

namespace earful::qwen3_asr {

/// A prompt, and where its audio lies.
struct Prompt {
    std::vector<Token> tokens;
    std::size_t first_audio = 0;

    void append(std::span<const Token> more) {
        tokens.insert(tokens.end(), more.begin(), more.end());
    }
};

/// A checkpoint's tokens, and the marks around audio. Immutable.
struct Tokenizer {
    Tokenizer(ModelFiles& files, std::size_t size);

    void append_audio(Prompt& prompt, std::size_t states) const;

    TokenTable table;
    BytePairEncoder encoder;
    Token audio_start;
    Token audio;
    Token audio_end;
};

/// The recogniser's chat. Its reply reads "language English<asr_text>The words." Immutable.
class Vocabulary {
public:
    Vocabulary(ModelFiles& files, std::size_t size);

    const Tokenizer& tokenizer() const { return tokenizer_; }
    const TokenRules& rules() const { return rules_; }
    /// The first token of each language's name, by its code.
    const std::map<std::string, Token>& languages() const { return languages_; }
    /// The language of a clip without speech.
    Token no_speech() const { return no_speech_; }

    /// The chat as far as the word "language".
    Prompt opening(std::span<const Token> hints, std::size_t states) const;
    /// What follows that, up to the text. Throws UsageError for a language that the model lacks.
    std::vector<Token> naming(const std::string& language) const;

private:
    std::vector<Token> encode(std::string_view text) const {
        return tokenizer_.encoder.encode(text);
    }

    Tokenizer tokenizer_;
    TokenRules rules_;
    std::map<std::string, Token> languages_;
    Token turn_start_;
    Token turn_end_;
    Token text_start_;
    Token no_speech_ = 0;
};

}  // namespace earful::qwen3_asr
