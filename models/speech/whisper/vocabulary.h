#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "models/decoding/candidates.h"
#include "models/hub/model_files.h"
#include "models/layers/text_decoder.h"
#include "models/speech/whisper/config.h"
#include "models/speech_model.h"
#include "models/tokenizers/token_table.h"

namespace earful::whisper {

/// The ids that steer decoding. They run: text, `end`, other control tokens, timestamps.
struct ControlTokens {
    Token end = 0;
    Token first_timestamp = 0;               ///< 0.00 s; each later id is 20 ms more.
    std::size_t latest_first_timestamp = 0;  ///< In steps; stops a model from skipping the start.

    bool is_timestamp(Token token) const { return token >= first_timestamp; }
};

/// A checkpoint's tokens and what they mean. Immutable.
class Vocabulary {
public:
    Vocabulary(ModelFiles& files, const Settings& model_settings, const Config& config);

    const ControlTokens& control() const { return control_; }
    /// Text alone for one phrase, and otherwise runs of `<start time> text <end time>`.
    const TokenRules& rules(bool one_phrase) const { return one_phrase ? plain_ : timed_; }
    const TokenTable& table() const { return pieces_; }
    bool multilingual() const { return !languages_.empty(); }
    /// Empty for an English-only model.
    const std::map<std::string, Token>& languages() const { return languages_; }
    Token start() const { return start_; }
    /// What follows `start` when nobody speaks.
    Token no_speech() const { return previous_ + 1; }
    std::span<const AlignmentHead> alignment_heads() const { return alignment_heads_; }

    /// Throws UsageError for a language or task that the model lacks.
    std::vector<Token> prompt(const DecodeRequest& request) const;
    /// Throws UsageError if they would take more than half of the decoder's positions.
    std::vector<Token> encode_hints(std::string_view text) const;

private:
    TokenTable pieces_;
    ControlTokens control_;
    TokenRules plain_;
    TokenRules timed_;
    Token start_ = 0;
    Token previous_ = 0;
    Token transcribe_ = 0;
    Token translate_ = 0;
    std::map<std::string, Token> languages_;
    std::vector<AlignmentHead> alignment_heads_;
    std::size_t longest_context_;
    std::size_t longest_hints_;
};

}  // namespace earful::whisper
