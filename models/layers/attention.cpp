#include "models/layers/attention.h"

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

}  // namespace

void attend_to_all(const KeyValueCache& cache, std::size_t frames, ConstMatrixView queries,
                   MatrixView output, Compute& compute) {
    // Tasks go head by head, so that one head's keys and values stay in the cores' caches.
    constexpr std::size_t block = 2 * query_tile;
    const std::size_t blocks = divide_up(queries.rows(), block);
    compute.pool().for_each(cache.shape().heads * blocks, [&](std::size_t index) {
        const std::size_t first = index % blocks * block;
        const std::size_t count = std::min(block, queries.rows() - first);
        cache.attend(0, index / blocks, frames, queries.slice_rows(first, count),
                     output.slice_rows(first, count));
    });
}

void attend_causally(std::span<const SequenceRows> sequences, std::size_t layer,
                     ConstMatrixView projected, MatrixView output, Compute& compute) {
    const std::size_t width = output.columns();
    compute.pool().for_each(sequences.size(), [&](std::size_t index) {
        const SequenceRows& sequence = sequences[index];
        sequence.past->store(
            layer, sequence.position,
            projected.slice_rows(sequence.first, sequence.count).slice_columns(width, 2 * width));
    });
    for_each_head(sequences, compute, [&](const SequenceRows& sequence, std::size_t head) {
        for (std::size_t i = 0; i < sequence.count; ++i) {
            sequence.past->attend(layer, head, sequence.position + i + 1,
                                  projected.slice_rows(sequence.first + i, 1),
                                  output.slice_rows(sequence.first + i, 1));
        }
    });
}

void attend_to_sources(std::span<const SequenceRows> sequences, std::size_t layer,
                       ConstMatrixView queries, MatrixView output, Compute& compute) {
    for_each_head(sequences, compute, [&](const SequenceRows& sequence, std::size_t head) {
        sequence.source.cache->attend(layer, head, sequence.source.frames,
                                      queries.slice_rows(sequence.first, sequence.count),
                                      output.slice_rows(sequence.first, sequence.count));
    });
}

}  // namespace earful
