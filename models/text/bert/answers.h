#pragma once

#include "models/text/bert/encoder.h"
#include "models/text_model.h"

namespace earful::bert {

/// Extractive question answering, which chooses spans as the pipeline of transformers 5.2 does.
class Answers final : public Reader {
public:
    Answers(const Source& source, Compute& compute);

    std::vector<Answer> answer(std::string_view question,
                               std::span<const std::string_view> passages,
                               const Cancellation& cancellation) const override;
    /// [tokens, start and end], for `[CLS] question [SEP] context [SEP]`.
    std::vector<float> logits(std::span<const WordPiece::Piece> question,
                              std::span<const WordPiece::Piece> context) const;

private:
    Compute* compute_;
    WordPiece tokenizer_;
    Encoder encoder_;
    Linear head_;
};

}  // namespace earful::bert
