#pragma once

#include <span>
#include <vector>

#include "models/kernels/context.h"
#include "models/layers/attention.h"
#include "models/layers/linear.h"
#include "support/profile.h"
#include "support/word.h"

// What all decoders that write a token at a time have in common.
namespace earful {

/// A head of the decoder's cross-attention that follows the speech in time.
struct AlignmentHead {
    std::size_t layer = 0;
    std::size_t head = 0;
};

/// What one sequence gives to a decoder pass.
struct DecoderInput {
    std::span<const Token> tokens;  ///< Those that `past` has not seen.
    std::size_t position = 0;       ///< Of the first of them.
    std::size_t scored = 1;         ///< How many of the last tokens need logits.
    KeyValueCache* past = nullptr;  ///< Grows if it must.
    Memory source{};
    std::span<const AlignmentHead> alignment_heads{};
    MatrixView queries{};  ///< Receives those heads' queries: [positions, heads * head_size].
};

/// Immutable.
class TextDecoder {
public:
    virtual ~TextDecoder() = default;

    /// Returns [scored tokens of each input in turn, vocabulary], valid until the context next
    /// decodes.
    virtual MatrixView decode(std::span<const DecoderInput> inputs, Context& context) const = 0;
};

struct DecoderScratch {
    MatrixScratch x;
    MatrixScratch normed;
    MatrixScratch projected;
    MatrixScratch attended;
    MatrixScratch logits;
    std::vector<SequenceRows> sequences;
};

/// Lays the inputs out as `scratch.sequences`, and returns a row of `embedding` for each token.
MatrixView embed_tokens(std::span<const DecoderInput> inputs, const Linear& embedding,
                        DecoderScratch& scratch);

/// The logits of the rows of `x` that the inputs want scored.
template <class Norm>
MatrixView score_tokens(std::span<const DecoderInput> inputs, ConstMatrixView x, const Norm& norm,
                        const Linear& output, DecoderScratch& scratch) {
    const StageScope stage(Stage::vocabulary);
    const MatrixView normed = scratch.normed.shaped(x.rows(), x.columns());
    std::size_t end = 0;
    std::size_t scored = 0;
    for (const DecoderInput& input : inputs) {
        end += input.tokens.size();
        norm.apply(x.slice_rows(end - input.scored, input.scored),
                   normed.slice_rows(scored, input.scored));
        scored += input.scored;
    }
    const MatrixView logits = scratch.logits.shaped(scored, output.outputs());
    output.apply(normed.slice_rows(0, scored), logits);
    return logits;
}

}  // namespace earful
