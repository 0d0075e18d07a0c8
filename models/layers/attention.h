#pragma once

#include <cstddef>
#include <span>

#include "models/layers/key_value_cache.h"

// Attention over cached keys and values: unmasked, causal, and across to an encoder.
namespace earful {

/// Every query against the cache's layer 0, with no mask. `output` may be `queries`.
void attend_to_all(const KeyValueCache& cache, std::size_t frames, ConstMatrixView queries,
                   MatrixView output, Compute& compute);

/// A cache, and how many of its frames are filled.
struct Memory {
    const KeyValueCache* cache = nullptr;
    std::size_t frames = 0;
};

/// One sequence's rows in a decoder batch.
struct SequenceRows {
    std::size_t first = 0;
    std::size_t count = 0;
    KeyValueCache* past = nullptr;
    std::size_t position = 0;  ///< Of the first row; `past` holds this many frames.
    Memory source;             ///< What cross-attention reads.
};

/// Stores each sequence's new keys and values, then lets each row see itself and what came before.
/// `projected` holds queries, as wide as `output`, then keys and values. Several heads of queries
/// may share one of those.
void attend_causally(std::span<const SequenceRows> sequences, std::size_t layer,
                     ConstMatrixView projected, MatrixView output, Compute& compute);

/// Each sequence's rows against its own source.
void attend_to_sources(std::span<const SequenceRows> sequences, std::size_t layer,
                       ConstMatrixView queries, MatrixView output, Compute& compute);

}  // namespace earful
