#include "models/layers/attention.h"

#include "support/profile.h"

namespace earful {
namespace {

/// Calls `task(sequence, head)` in parallel.
template <class Task>
void for_each_head(std::span<const SequenceRows> sequences, Compute& compute, const Task& task) {
    const std::size_t heads = sequences.front().past->shape().heads;
    compute.pool().for_each(sequences.size() * heads, [&](std::size_t index) {
        task(sequences[index / heads], index % heads);
    });
}

/// One head's part of some rows.
template <class View>
View of_head(View rows, std::size_t first, std::size_t count, std::size_t head,
             AttentionShape shape) {
    return rows.slice_rows(first, count).slice_columns(head * shape.head_size, shape.head_size);
}

}  // namespace

void attend_to_all(const KeyValueCache& cache, std::size_t frames, ConstMatrixView queries,
                   MatrixView output, Compute& compute) {
    const StageScope stage(Stage::encoder_attention);
    // Tasks go head by head, so that one head's keys and values stay in the cores' caches.
    constexpr std::size_t block = 2 * query_tile;
    const std::size_t blocks = divide_up(queries.rows(), block);
    compute.pool().for_each(cache.shape().heads * blocks, [&](std::size_t index) {
        const std::size_t first = index % blocks * block;
        const std::size_t count = std::min(block, queries.rows() - first);
        const std::size_t head = index / blocks;
        cache.attend(0, head, frames, of_head(queries, first, count, head, cache.shape()),
                     of_head(output, first, count, head, cache.shape()));
    });
}

void attend_causally(std::span<const SequenceRows> sequences, std::size_t layer,
                     ConstMatrixView projected, MatrixView output, Compute& compute) {
    const StageScope stage(Stage::decoder_attention);
    const std::size_t width = output.columns();
    const AttentionShape shape = sequences.front().past->shape();
    const std::size_t shared =
        width / shape.heads;  // The columns of all the queries of one key head.
    compute.pool().for_each(sequences.size(), [&](std::size_t index) {
        const SequenceRows& sequence = sequences[index];
        sequence.past->store(layer, sequence.position,
                             projected.slice_rows(sequence.first, sequence.count)
                                 .slice_columns(width, 2 * shape.width()));
    });
    for_each_head(sequences, compute, [&](const SequenceRows& sequence, std::size_t head) {
        for (std::size_t i = 0; i < sequence.count; ++i) {
            sequence.past->attend(
                layer, head, sequence.position + i + 1,
                {projected.row(sequence.first + i).subspan(head * shared, shared), shape.head_size},
                {output.row(sequence.first + i).subspan(head * shared, shared), shape.head_size});
        }
    });
}

void attend_to_sources(std::span<const SequenceRows> sequences, std::size_t layer,
                       ConstMatrixView queries, MatrixView output, Compute& compute) {
    const StageScope stage(Stage::decoder_attention);
    for_each_head(sequences, compute, [&](const SequenceRows& sequence, std::size_t head) {
        const auto [cache, frames] = sequence.source;
        cache->attend(layer, head, frames,
                      of_head(queries, sequence.first, sequence.count, head, cache->shape()),
                      of_head(output, sequence.first, sequence.count, head, cache->shape()));
    });
}

}  // namespace earful
