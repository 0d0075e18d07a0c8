#include "models/layers/relative_attention.h"

#include <array>
#include <mutex>

#include "models/layers/column_means.h"
#include "models/layers/sinusoids.h"
#include "support/profile.h"

namespace earful {
namespace {

/// In floats, queries go in blocks, each of which needs only a band of the distances.
constexpr std::size_t block = column_tile;

/// A head's rows lie too far apart for the CPU to fetch them ahead by itself.
void prefetch_below(ConstMatrixView rows, std::size_t row) {
    constexpr std::size_t ahead = 4;
    constexpr std::size_t line = 64 / sizeof(float);
    if (row + ahead >= rows.rows()) return;
    for (std::size_t c = 0; c < rows.columns(); c += line)
        __builtin_prefetch(&rows.row(row + ahead)[c], 0, 2);
}

/// Of one frame's key in `ByteFrames`, or its value.
std::size_t frame_bytes(AttentionShape shape) {
    return shape.head_size + sizeof(float);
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

/// As the keys of `ByteFrames`.
std::shared_ptr<const std::byte> rounded_as_keys(const LinearSource& source, AttentionShape shape,
                                                 const Kernels& kernels) {
    const std::size_t panel_bytes = panel_width * frame_bytes(shape);
    const auto pack = [&](std::byte* bytes) {
        std::vector<std::int8_t> unused(panel_bytes);
        std::array<float, largest_head> room{};
        const auto row = std::span(room).first(source.inputs);
        for (std::size_t r = 0; r < source.outputs; ++r) {
            source.read(r, {row, row.size()});
            auto* panel = reinterpret_cast<std::int8_t*>(bytes) + r / panel_width * panel_bytes;
            kernels.bytes->store(row.data(), row.data(), row.size(), r % panel_width, panel,
                                 unused.data());
        }
    };
    return packed_once(source, kernels.name, source.outputs * frame_bytes(shape), pack);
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
      reach_(distances.rows() / 2),
      content_bias_(checkpoint.read(name + ".bias_u", {shape.heads, shape.head_size})),
      position_bias_(checkpoint.read(name + ".bias_v", {shape.heads, shape.head_size})) {
    const LinearSource source =
        positions_source(linear_source(checkpoint, name + ".relative_k_proj", shape.width(),
                                       shape.width(), Bias::absent),
                         shape, distances, compute);
    if (compute.precision() == Precision::f32) {
        positions_.emplace(source, compute);
    } else {
        rounded_positions_ = rounded_as_keys(source, shape, compute.kernels());
    }
}

void RelativeAttention::apply(ConstMatrixView queries, ConstMatrixView memory,
                              MatrixView output) const {
    const StageScope stage(Stage::encoder_attention);
    assert(memory.rows() <= reach_);
    compute_->pool().for_each(shape_.heads, [&](std::size_t index) {
        const std::size_t size = shape_.head_size;
        const std::size_t start = index * size;
        const Head head{
            index, queries.slice_columns(start, size), memory.slice_columns(start, size),
            memory.slice_columns(shape_.width() + start, size), output.slice_columns(start, size)};
        if (positions_) return attend_in_floats(head, *positions_);
        attend_in_bytes(head);
    });
}

void RelativeAttention::attend_in_floats(const Head& head, const Linear& positions) const {
    const std::size_t frames = head.keys.rows();
    const std::size_t start = head.index * shape_.head_size;
    const Linear score_keys(rows_source(head.keys), *compute_);
    const Linear mix_values(columns_source(head.values), *compute_);
    BorrowedScratch query_rows;
    BorrowedScratch band_rows;

    // Blocks lie at fixed places among all the frames, so that their bands start on whole tiles.
    const std::size_t earlier = frames - head.queries.rows();
    for (std::size_t first = earlier; first < frames; first = round_up(first + 1, block)) {
        const std::size_t within = first % block;
        const std::size_t count = std::min(block - within, frames - first);
        const ConstMatrixView queries = head.queries.slice_rows(first - earlier, count);
        const MatrixView biased = query_rows.shaped(count, shape_.head_size);
        const MatrixView band = band_rows.shaped(count, frames + block - 1 - within);

        add_bias_and_scale(queries, &position_bias_[start], shape_.scale(), biased);
        positions.apply_from((2 * head.index + 1) * reach_ - block - (first - within), biased,
                             band);
        // Each query's distances start one column before those of the query above.
        const MatrixView scores(band.data() + block - 1 - within, count, frames, band.stride() - 1);
        add_bias_and_scale(queries, &content_bias_[start], shape_.scale(), biased);
        score_keys.add_to(scores, biased);
        for (std::size_t r = 0; r < count; ++r)
            compute_->kernels().softmax(scores.row(r).data(), frames);
        mix_values.apply(scores, head.output.slice_rows(first - earlier, count));
    }
}

void RelativeAttention::attend_in_bytes(const Head& head) const {
    const ByteKernels& kernels = *compute_->kernels().bytes;
    const std::size_t frames = head.keys.rows();
    const std::size_t size = shape_.head_size;
    BorrowedScratch scratch;
    const MatrixView centred = scratch.shaped(frames, size);
    for (std::size_t r = 0; r < frames; ++r) {
        prefetch_below(head.keys, r);
        copy(head.keys.slice_rows(r, 1), centred.slice_rows(r, 1));
    }
    subtract_mean(centred);

    thread_local Buffer<std::int8_t> room;
    const std::size_t bytes = round_up(frames, narrow_run) * frame_bytes(shape_);
    std::int8_t* const keys = room.at_least(2 * bytes);
    std::int8_t* const values = keys + bytes;
    const std::size_t whole = frames / panel_width * panel_width * frame_bytes(shape_);
    std::fill(keys + whole, keys + bytes, 0);
    std::fill(values + whole, values + bytes, 0);
    for (std::size_t r = 0; r < frames; ++r) {
        prefetch_below(head.values, r);
        kernels.store(centred.row(r).data(), head.values.row(r).data(), size, r, keys, values);
    }

    const std::size_t count = head.queries.rows();
    count_effort({.int8_products = 3 * count * frames * size});
    const auto* distances = reinterpret_cast<const std::int8_t*>(rounded_positions_.get());
    kernels.attend_relative(
        {keys, values, frames, size},
        {head.queries.data(), head.queries.stride(), count, shape_.scale(), head.output.data(),
         head.output.stride()},
        {&content_bias_[head.index * size], &position_bias_[head.index * size],
         distances + head.index * 2 * reach_ * frame_bytes(shape_), reach_ - 1 - (frames - count),
         scratch.shaped(relative_scratch_rows, relative_scratch_stride(frames)).data()});
}

}  // namespace earful
