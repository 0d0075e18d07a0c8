#include "models/layers/relative_attention.h"

#include <mutex>

#include "models/layers/column_means.h"
#include "models/layers/sinusoids.h"
#include "support/profile.h"

namespace earful {
namespace {

/// Queries go in blocks, each of which needs only a band of the distances.
constexpr std::size_t block = column_tile;

/// A head's rows lie too far apart for the CPU to fetch them ahead by itself.
void prefetch(ConstMatrixView rows) {
    constexpr std::size_t line = 64 / sizeof(float);
    for (std::size_t r = 0; r < rows.rows(); ++r) {
        for (std::size_t c = 0; c < rows.columns(); c += line)
            __builtin_prefetch(&rows.row(r)[c], 0, 2);
    }
}

void gather(ConstMatrixView from, MatrixView to) {
    constexpr std::size_t ahead = 6;
    for (std::size_t r = 0; r < from.rows(); ++r) {
        if (r + ahead < from.rows()) prefetch(from.slice_rows(r + ahead, 1));
        copy(from.slice_rows(r, 1), to.slice_rows(r, 1));
    }
}

void add_bias_and_scale(ConstMatrixView queries, const float* bias, float scale,
                        MatrixView output) {
    for (std::size_t r = 0; r < queries.rows(); ++r) {
        const auto from = queries.row(r);
        const auto to = output.row(r);
        for (std::size_t c = 0; c < to.size(); ++c) to[c] = (from[c] + bias[c]) * scale;
    }
}

/// [heads * distances, head size]. It is projected only if the packed cache lacks it.
LinearSource positions_source(const LinearSource& projection, AttentionShape shape,
                              ConstMatrixView distances, Compute& compute) {
    const auto once = std::make_shared<std::once_flag>();
    const auto projected = std::make_shared<std::vector<float>>();
    const auto read = [=, &compute](std::size_t first, MatrixView rows) {
        std::call_once(*once, [&] {
            *projected = Linear(projection, compute, Quantise::never).applied(distances);
        });
        const ConstMatrixView all(*projected, shape.width());
        for (std::size_t r = 0; r < rows.rows(); ++r) {
            const std::size_t head = (first + r) / all.rows();
            std::copy_n(&all.row((first + r) % all.rows())[head * shape.head_size], shape.head_size,
                        rows.row(r).data());
        }
    };
    const std::size_t outputs = shape.heads * distances.rows();
    return {outputs,
            shape.head_size,
            read,
            std::vector<float>(outputs),
            projection.cache,
            "positions(" + projection.name + ")"};
}

}  // namespace

std::vector<float> RelativeAttention::embed_distances(std::size_t frames, std::size_t width) {
    const std::size_t reach = round_up(frames, block);
    const Sinusoids waves(width / 2, 10000, width / 2);
    std::vector<float> values(2 * reach * width);
    const MatrixView rows(values, width);
    for (std::size_t r = 0; r < rows.rows(); ++r)
        waves.write_pairs(static_cast<double>(reach - 1) - static_cast<double>(r), rows.row(r));
    subtract_mean(rows);
    return values;
}

RelativeAttention::RelativeAttention(const Checkpoint& checkpoint, const std::string& name,
                                     AttentionShape shape, ConstMatrixView distances,
                                     Compute& compute)
    : compute_(&compute),
      shape_(shape),
      content_bias_(checkpoint.read(name + ".bias_u", {shape.heads, shape.head_size})),
      position_bias_(checkpoint.read(name + ".bias_v", {shape.heads, shape.head_size})),
      positions_(positions_source(linear_source(checkpoint, name + ".relative_k_proj",
                                                shape.width(), shape.width(), Bias::absent),
                                  shape, distances, compute),
                 compute, Quantise::coarsely) {}

void RelativeAttention::apply(ConstMatrixView queries, ConstMatrixView memory,
                              MatrixView output) const {
    const StageScope stage(Stage::encoder_attention);
    assert(2 * memory.rows() * shape_.heads <= positions_.outputs());
    compute_->pool().for_each(shape_.heads,
                              [&](std::size_t head) { attend(head, queries, memory, output); });
}

void RelativeAttention::attend(std::size_t head, ConstMatrixView queries, ConstMatrixView memory,
                               MatrixView output) const {
    const std::size_t frames = memory.rows();
    const std::size_t size = shape_.head_size;
    const std::size_t start = head * size;
    BorrowedScratch query_rows;
    BorrowedScratch band_rows;
    // Both lie far apart in `memory`, so each is fetched from there once.
    const MatrixView keys = band_rows.shaped(frames, size);
    const MatrixView values = query_rows.shaped(frames, size);
    gather(memory.slice_columns(start, size), keys);
    gather(memory.slice_columns(shape_.width() + start, size), values);
    subtract_mean(keys);
    const Linear score_keys(rows_source(keys), *compute_, Quantise::coarsely);
    const Linear mix_values(columns_source(values), *compute_);
    const std::size_t reach = positions_.outputs() / shape_.heads / 2;

    // Blocks lie at fixed places among all the frames, so that their bands start on whole tiles.
    const std::size_t earlier = frames - queries.rows();
    for (std::size_t first = earlier; first < frames; first = round_up(first + 1, block)) {
        const std::size_t within = first % block;
        const std::size_t count = std::min(block - within, frames - first);
        const auto own = [&](auto all) {
            return all.slice_rows(first - earlier, count).slice_columns(start, size);
        };
        const MatrixView biased = query_rows.shaped(count, size);
        const MatrixView band = band_rows.shaped(count, frames + block - 1 - within);

        add_bias_and_scale(own(queries), &position_bias_[start], shape_.scale(), biased);
        positions_.apply_from((2 * head + 1) * reach - block - (first - within), biased, band);
        // Each query's distances start one column before those of the query above.
        const MatrixView scores(band.data() + block - 1 - within, count, frames, band.stride() - 1);
        add_bias_and_scale(own(queries), &content_bias_[start], shape_.scale(), biased);
        score_keys.add_to(scores, biased);
        for (std::size_t r = 0; r < count; ++r) {
            if (const std::size_t next = first - earlier + count + r; next < queries.rows())
                prefetch(queries.slice_rows(next, 1).slice_columns(start, size));
            compute_->kernels().softmax(scores.row(r).data(), frames);
        }
        mix_values.apply(scores, own(output));
    }
}

}  // namespace earful
