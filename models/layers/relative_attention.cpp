#include "models/layers/relative_attention.h"

#include "models/layers/sinusoids.h"
#include "support/profile.h"

namespace earful {
namespace {

/// Queries go in blocks, each of which needs only a band of the distances.
constexpr std::size_t block = column_tile;

void add_bias_and_scale(ConstMatrixView queries, const float* bias, float scale,
                        MatrixView output) {
    for (std::size_t r = 0; r < queries.rows(); ++r) {
        const auto from = queries.row(r);
        const auto to = output.row(r);
        for (std::size_t c = 0; c < to.size(); ++c) to[c] = (from[c] + bias[c]) * scale;
    }
}

}  // namespace

std::vector<float> RelativeAttention::embed_distances(std::size_t frames, std::size_t width) {
    const std::size_t reach = round_up(frames, block);
    const Sinusoids waves(width / 2, 10000, width / 2);
    std::vector<float> values(2 * reach * width);
    const MatrixView rows(values, width);
    for (std::size_t r = 0; r < rows.rows(); ++r)
        waves.write_pairs(static_cast<double>(reach - 1) - static_cast<double>(r), rows.row(r));
    return values;
}

RelativeAttention::RelativeAttention(const Checkpoint& checkpoint, const std::string& name,
                                     AttentionShape shape, ConstMatrixView distances,
                                     Compute& compute)
    : compute_(&compute),
      shape_(shape),
      content_bias_(checkpoint.read(name + ".bias_u", {shape.heads, shape.head_size})),
      position_bias_(checkpoint.read(name + ".bias_v", {shape.heads, shape.head_size})) {
    const std::size_t width = shape.width();
    const Linear projection(
        linear_source(checkpoint, name + ".relative_k_proj", width, width, Bias::absent), compute);
    MatrixScratch scratch;
    const MatrixView projected = scratch.shaped(distances.rows(), width);
    projection.apply(distances, projected);
    for (std::size_t head = 0; head < shape.heads; ++head) {
        positions_.emplace_back(
            rows_source(projected.slice_columns(head * shape.head_size, shape.head_size)), compute,
            Quantise::never);
    }
}

void RelativeAttention::apply(ConstMatrixView projected, MatrixView output) const {
    const StageScope stage(Stage::encoder_attention);
    assert(2 * projected.rows() <= positions_.front().outputs());
    compute_->pool().for_each(shape_.heads,
                              [&](std::size_t head) { attend(head, projected, output); });
}

void RelativeAttention::attend(std::size_t head, ConstMatrixView projected,
                               MatrixView output) const {
    const std::size_t frames = projected.rows();
    const std::size_t size = shape_.head_size;
    const std::size_t first_column = head * size;
    const auto part = [&](std::size_t index) {
        return projected.slice_columns(index * shape_.width() + first_column, size);
    };
    const Linear score_keys(rows_source(part(1)), *compute_, Quantise::never);
    const Linear mix_values(columns_source(part(2)), *compute_, Quantise::never);
    const std::size_t reach = positions_[head].outputs() / 2;

    BorrowedScratch query_rows;
    BorrowedScratch score_rows;
    BorrowedScratch band_rows;
    for (std::size_t first = 0; first < frames; first += block) {
        const std::size_t count = std::min(block, frames - first);
        const ConstMatrixView own = part(0).slice_rows(first, count);
        const MatrixView queries = query_rows.shaped(count, size);
        const MatrixView scores = score_rows.shaped(count, frames);
        const MatrixView band = band_rows.shaped(count, frames + block - 1);

        add_bias_and_scale(own, &content_bias_[first_column], shape_.scale(), queries);
        score_keys.apply(queries, scores);
        add_bias_and_scale(own, &position_bias_[first_column], shape_.scale(), queries);
        positions_[head].apply_from(reach - block - first, queries, band);
        // Each query's distances start one column before those of the query above.
        add_to(scores, ConstMatrixView(band.data() + block - 1, count, frames, band.stride() - 1));
        for (std::size_t r = 0; r < count; ++r)
            compute_->kernels().softmax(scores.row(r).data(), frames);
        mix_values.apply(scores, output.slice_rows(first, count).slice_columns(first_column, size));
    }
}

}  // namespace earful
