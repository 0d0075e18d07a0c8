#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "support/word.h"

namespace sentencepiece {
class SentencePieceProcessor;
}

namespace earful {

/// A SentencePiece model, run by its own library. Immutable. Every failure throws Error.
class SentencePiece {
public:
    explicit SentencePiece(std::filesystem::path path);

    std::vector<Token> encode(std::string_view text) const;
    Token token_named(const std::string& piece) const;
    std::size_t size() const;

private:
    std::filesystem::path path_;
    std::shared_ptr<sentencepiece::SentencePieceProcessor> processor_;
};

}  // namespace earful
