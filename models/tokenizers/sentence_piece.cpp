#include "models/tokenizers/sentence_piece.h"

#include <sentencepiece_processor.h>

#include "models/checkpoint/tensor.h"
#include "support/platform/file.h"

namespace earful {
namespace {

constexpr std::uint64_t largest_model = 16U << 20U;

}  // namespace

SentencePiece::SentencePiece(std::filesystem::path path)
    : path_(std::move(path)),
      processor_(std::make_shared<sentencepiece::SentencePieceProcessor>()) {
    if (!processor_->LoadFromSerializedProto(read_file(path_, largest_model)).ok())
        fail_damaged(path_, "is not a SentencePiece model");
}

std::vector<Token> SentencePiece::encode(std::string_view text) const {
    const std::vector<int> ids = processor_->EncodeAsIds(text);
    return {ids.begin(), ids.end()};
}

Token SentencePiece::token_named(const std::string& piece) const {
    const int id = processor_->PieceToId(piece);
    if (processor_->IsUnknown(id)) fail_damaged(path_, "has no " + piece);
    return static_cast<Token>(id);
}

std::size_t SentencePiece::size() const {
    return static_cast<std::size_t>(processor_->GetPieceSize());
}

}  // namespace earful
