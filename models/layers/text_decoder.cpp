#include "models/layers/text_decoder.h"

namespace earful {

MatrixView embed_tokens(std::span<const DecoderInput> inputs, const Linear& embedding,
                        DecoderScratch& scratch) {
    std::size_t rows = 0;
    scratch.sequences.clear();
    for (const DecoderInput& input : inputs) {
        input.past->reserve(input.position + input.tokens.size(), input.position);
        scratch.sequences.push_back(
            {rows, input.tokens.size(), input.past, input.position, input.source});
        rows += input.tokens.size();
    }
    const MatrixView x = scratch.x.shaped(rows, embedding.inputs());
    for (std::size_t row = 0; const DecoderInput& input : inputs) {
        for (const Token token : input.tokens) embedding.read_row(token, x.row(row++));
    }
    return x;
}

}  // namespace earful
