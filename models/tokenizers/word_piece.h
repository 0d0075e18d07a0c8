#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "support/text_span.h"
#include "support/word.h"

namespace earful {

/// BERT's cased tokenizer. Text that spells a special token stays text. Immutable.
class WordPiece {
public:
    struct Piece {
        Token token = 0;
        TextSpan span;
        TextSpan word;  ///< That it is part of.
    };

    /// `vocabulary` is vocab.txt, a token a line. Throws Error, naming `file`.
    WordPiece(std::string_view vocabulary, const std::string& file);

    /// `text` is valid UTF-8.
    std::vector<Piece> encode(std::string_view text) const;
    std::size_t size() const { return size_; }
    Token opening() const { return opening_; }
    Token separator() const { return separator_; }

private:
    void encode_word(std::string_view text, TextSpan word, std::vector<Piece>& pieces) const;

    std::unordered_map<std::string, Token> tokens_;
    Token size_ = 0;
    Token opening_ = 0;
    Token separator_ = 0;
    Token unknown_ = 0;
};

}  // namespace earful
