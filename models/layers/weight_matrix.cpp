#include "models/layers/weight_matrix.h"

#include <fmt/format.h>

#include <cstring>
#include <vector>

#include "models/kernels/blas.h"
#include "models/kernels/hardware_limits.h"
#include "support/profile.h"

namespace earful {
namespace {

/// Calls `task(first, count)` on ranges of whole column tiles, on as many threads as will pay.
template <class Task>
void share_columns(Compute& compute, std::size_t columns, std::size_t work, const Task& task) {
    constexpr std::size_t least_work_per_task = 1U << 16U;  // Multiply-adds.
    constexpr std::size_t tasks_per_thread = 2;             // Slack for a core that runs late.
    const std::size_t threads = compute.pool().available();
    const std::size_t tasks = threads == 1 ? 1
                                           : std::clamp<std::size_t>(work / least_work_per_task, 1,
                                                                     threads * tasks_per_thread);
    const std::size_t width = round_up(divide_up(columns, tasks), column_tile);
    compute.pool().for_each(divide_up(columns, width), [&](std::size_t index) {
        task(index * width, std::min(width, columns - index * width));
    });
}

class BlasWeights final : public WeightMatrix {
public:
    BlasWeights(const LinearSource& source, Compute& compute)
        : compute_(compute), values_(source.outputs * source.inputs), bias_(source.bias) {
        const MatrixView all(values_.data(), source.outputs, source.inputs, source.inputs);
        compute.for_row_blocks(all.rows(), [&](std::size_t first, std::size_t count) {
            source.read(first, all.slice_rows(first, count));
        });
        weights_ = all;
    }

    void multiply(LinearInput given, std::size_t start, MatrixView output,
                  Epilogue epilogue) const override {
        BorrowedScratch prepared;
        ConstMatrixView input = given.prepared_in(prepared);
        assert(!epilogue.accumulate || epilogue.activation == Activation::none);
        BorrowedScratch scratch;
        if (input.stride() < input.columns()) {  // OpenBLAS takes no rows that overlap.
            const MatrixView apart = scratch.shaped(input.rows(), input.columns());
            copy(input, apart);
            input = apart;
        }
        const std::size_t work = input.rows() * input.columns() * output.columns();
        count_effort({.float_products = work, .bytes = work / input.rows() * sizeof(float)});
        share_columns(compute_, output.columns(), work, [&](std::size_t first, std::size_t count) {
            const MatrixView part = output.slice_columns(first, count);
            blas::multiply_transposed(input, weights_.slice_rows(start + first, count), part, 1.0F,
                                      epilogue.accumulate);
            add_to(part, ConstMatrixView(&bias_[start + first], part.rows(), count, 0));
            if (epilogue.activation == Activation::none) return;
            for (std::size_t r = 0; r < part.rows(); ++r) {
                compute_.kernels().activate(epilogue.activation, part.row(r).data(), count);
            }
        });
    }

    void read_row(std::size_t index, std::span<float> row) const override {
        std::copy_n(weights_.row(index).begin(), row.size(), row.begin());
    }

private:
    Compute& compute_;
    Buffer<float> values_;
    ConstMatrixView weights_;
    std::vector<float> bias_;
};

/// What the two packed forms share: padding, and the walk over panels.
class PackedWeights : public WeightMatrix {
protected:
    PackedWeights(const LinearSource& source, Compute& compute)
        : compute_(compute),
          depth_(round_up(source.inputs, depth_step)),
          padded_outputs_(round_up(source.outputs, column_tile)),
          bias_(source.bias) {
        bias_.resize(padded_outputs_);
    }

    /// Calls `pack(first, rows)` in parallel on all the outputs, the zero padding included.
    template <class Pack>
    void for_each_tile(const LinearSource& source, const Pack& pack) const {
        compute_.pool().for_each(padded_outputs_ / column_tile, [&](std::size_t tile) {
            BorrowedScratch scratch;
            const MatrixView rows = scratch.shaped(column_tile, source.inputs);
            const std::size_t first = tile * column_tile;
            const std::size_t stored = std::min(column_tile, source.outputs - first);
            source.read(first, rows.slice_rows(0, stored));
            std::ranges::fill(rows.slice_rows(stored, column_tile - stored).flat(), 0.0F);
            pack(first, ConstMatrixView(rows));
        });
    }

    /// Calls `kernel(product, first output)` on each thread's share.
    template <class Kernel>
    void for_each_share(std::size_t start, MatrixView output, Epilogue epilogue,
                        const Kernel& kernel) const {
        const std::size_t work = output.rows() * output.columns() * depth_;
        share_columns(compute_, output.columns(), work, [&](std::size_t first, std::size_t count) {
            kernel(Product{output.rows(), count, depth_, &bias_[start + first], epilogue.activation,
                           epilogue.accumulate, output.data() + first, output.stride()},
                   start + first);
        });
    }

    /// The place of element `k` of output `index`, in a [panels, length, panel_width] array.
    static std::size_t in_panels(std::size_t index, std::size_t k, std::size_t length) {
        return (index / panel_width * length + k) * panel_width + index % panel_width;
    }

    const Kernels& kernels() const { return compute_.kernels(); }
    ThreadPool& pool() const { return compute_.pool(); }
    std::size_t depth() const { return depth_; }
    std::size_t padded_outputs() const { return padded_outputs_; }

private:
    Compute& compute_;
    std::size_t depth_;
    std::size_t padded_outputs_;
    std::vector<float> bias_;
};

class PackedFloatWeights final : public PackedWeights {
public:
    PackedFloatWeights(const LinearSource& source, Compute& compute)
        : PackedWeights(source, compute), values_(padded_outputs() * depth()) {
        for_each_tile(source, [&](std::size_t first, ConstMatrixView rows) {
            for (std::size_t r = 0; r < rows.rows(); ++r) {
                const auto row = rows.row(r);
                float* column = values_.data() + in_panels(first + r, 0, depth());
                for (std::size_t k = 0; k < row.size(); ++k) column[k * panel_width] = row[k];
                for (std::size_t k = row.size(); k < depth(); ++k) column[k * panel_width] = 0;
            }
        });
    }

    void multiply(LinearInput given, std::size_t start, MatrixView output,
                  Epilogue epilogue) const override {
        BorrowedScratch prepared;
        ConstMatrixView input = given.prepared_in(prepared);
        BorrowedScratch scratch;
        if (input.columns() != depth() || input.stride() != depth()) {
            const MatrixView padded = scratch.shaped(input.rows(), depth());
            std::fill_n(padded.data(), padded.flat().size(), 0.0F);
            copy(input, padded.slice_columns(0, input.columns()));
            input = padded;
        }
        const std::size_t used = output.columns() * depth();
        count_effort({.float_products = input.rows() * used, .bytes = used * sizeof(float)});
        for_each_share(start, output, epilogue, [&](const Product& product, std::size_t first) {
            kernels().multiply_f32(product, input.data(), values_.data() + first * depth());
        });
    }

    void read_row(std::size_t index, std::span<float> row) const override {
        for (std::size_t k = 0; k < row.size(); ++k) {
            row[k] = values_.data()[in_panels(index, k, depth())];
        }
    }

private:
    Buffer<float> values_;
};

/// One thread's room for quantised rows.
struct QuantisedScratch {
    Buffer<std::int8_t> values;
    Buffer<float> scales;
    Buffer<std::int32_t> offsets;
};

class PackedInt8Weights final : public PackedWeights {
public:
    PackedInt8Weights(const LinearSource& source, Compute& compute, bool is_coarse)
        : PackedWeights(source, compute),
          group_(is_coarse ? kernels().coarse->group : quantisation_group),
          groups_(divide_up(depth(), group_)),
          is_narrow_(kernels().sums == Sums::narrow && !is_coarse),
          offsets_in_group_(is_narrow_ ? group_ / narrow_run : 1),
          offsets_in_row_(is_narrow_ ? divide_up(depth(), narrow_run) : groups_),
          tile_rows_(is_coarse ? kernels().coarse->tile_rows : 1),
          quantise_tile_(is_coarse ? kernels().coarse->quantise : nullptr),
          multiply_(is_coarse ? kernels().coarse->multiply : kernels().multiply_int8) {
        bytes_ = packed_once(source, fmt::format("{} {}", kernels().name, is_coarse),
                             offsets_at() + (is_narrow_ ? 0 : scale_bytes()),
                             [&](std::byte* bytes) { pack(source, bytes); });
    }

    void multiply(LinearInput input, std::size_t start, MatrixView output,
                  Epilogue epilogue) const override {
        multiply(quantised(input, Operand::inputs), start, output, epilogue);
    }

    // The hidden values are quantised a few columns at a time, while they are in the core's cache.
    void add_through(LinearInput input, std::size_t outputs, Activation activation,
                     const WeightMatrix& next, MatrixView residual) const override {
        const auto* last = dynamic_cast<const PackedInt8Weights*>(&next);
        if (last == nullptr)
            return WeightMatrix::add_through(input, outputs, activation, next, residual);
        const std::size_t chunk = std::max(last->group_, 2 * quantisation_group);
        thread_local QuantisedScratch hidden_scratch;
        const QuantisedRows hidden = last->room_in(hidden_scratch, input.rows.rows());
        const QuantisedRows rounded = quantised(input, Operand::inputs);
        pool().for_each(divide_up(outputs, chunk), [&](std::size_t index) {
            BorrowedScratch scratch;
            const std::size_t first = index * chunk;
            const MatrixView part =
                scratch.shaped(input.rows.rows(), std::min(chunk, outputs - first));
            multiply(rounded, first, part, {.activation = activation});
            last->quantise(part, Operand::inputs, first, hidden);
        });
        last->multiply(hidden, 0, residual, {.accumulate = true});
    }

    void multiply_halves(LinearInput input, std::size_t outputs,
                         const HalvesTaker& take) const override {
        constexpr std::size_t chunk = 2 * column_tile;
        const std::size_t half = outputs / 2;
        if (half % chunk != 0) return WeightMatrix::multiply_halves(input, outputs, take);
        const QuantisedRows rounded = quantised(input, Operand::inputs);
        pool().for_each(half / chunk, [&](std::size_t index) {
            BorrowedScratch scratch;
            const MatrixView both = scratch.shaped(input.rows.rows(), 2 * chunk);
            multiply(rounded, index * chunk, both.slice_columns(0, chunk), {});
            multiply(rounded, half + index * chunk, both.slice_columns(chunk, chunk), {});
            take(index * chunk, both.slice_columns(0, chunk), both.slice_columns(chunk, chunk));
        });
    }

    void read_row(std::size_t index, std::span<float> row) const override {
        const WeightPanels all = panels_from(0);
        for (std::size_t k = 0; k < row.size(); ++k) {
            const std::int8_t stored = all.values[4 * in_panels(index, k / 4, depth() / 4) + k % 4];
            const auto value = static_cast<std::int8_t>(stored - (is_narrow_ ? 128 : 0));
            row[k] = static_cast<float>(value) * all.scales[in_panels(index, k / group_, groups_)];
        }
    }

private:
    std::size_t scale_bytes() const { return padded_outputs() * groups_ * sizeof(float); }
    std::size_t scales_at() const { return padded_outputs() * depth(); }
    std::size_t offsets_at() const { return scales_at() + scale_bytes(); }

    WeightPanels panels_from(std::size_t output) const {
        const std::byte* bytes = bytes_.get();
        const auto* offsets = reinterpret_cast<const std::int32_t*>(bytes + offsets_at());
        return {reinterpret_cast<const std::int8_t*>(bytes) + output * depth(),
                reinterpret_cast<const float*>(bytes + scales_at()) + output * groups_,
                is_narrow_ ? nullptr : offsets + output * groups_};
    }

    void pack(const LinearSource& source, std::byte* bytes) const {
        for_each_tile(source, [&](std::size_t first, ConstMatrixView rows) {
            const QuantisedRows all = quantised({rows, {}}, Operand::weights);
            for (std::size_t r = 0; r < rows.rows(); ++r) {
                for (std::size_t group = 0; group < groups_; ++group)
                    scatter(group_at(all, r, group), first + r, group, bytes);
            }
        });
    }

    void scatter(QuantisedRows own, std::size_t output, std::size_t group, std::byte* bytes) const {
        const std::size_t start = group * group_;
        const std::size_t count = std::min(group_, depth() - start);
        std::byte* to = bytes + 4 * in_panels(output, start / 4, depth() / 4);
        for (std::size_t k = 0; k < count; k += 4)
            std::memcpy(to + k * panel_width, own.values + k, 4);
        const std::size_t at = 4 * in_panels(output, group, groups_);
        std::memcpy(bytes + scales_at() + at, own.scales, 4);
        if (!is_narrow_) std::memcpy(bytes + offsets_at() + at, own.offsets, 4);
    }

    void multiply(QuantisedRows input, std::size_t start, MatrixView output,
                  Epilogue epilogue) const {
        const std::size_t used = output.columns() * depth();
        count_effort({.int8_products = output.rows() * used, .bytes = used});
        for_each_share(start, output, epilogue, [&](const Product& product, std::size_t first) {
            multiply_(product, input, panels_from(first));
            sample_int8_limit(kernels(), product.rows * product.columns * product.depth);
        });
    }

    QuantisedRows room_in(QuantisedScratch& scratch, std::size_t rows) const {
        rows = round_up(rows, tile_rows_);
        return {scratch.values.at_least(rows * depth()), scratch.scales.at_least(rows * groups_),
                scratch.offsets.at_least(rows * offsets_in_row_)};
    }

    QuantisedRows group_at(QuantisedRows rows, std::size_t row, std::size_t group) const {
        const std::size_t tile = row & ~(tile_rows_ - 1);
        const std::size_t place = group * tile_rows_ + row - tile;
        return {rows.values + tile * depth() + place * group_, rows.scales + tile * groups_ + place,
                rows.offsets + tile * offsets_in_row_ + place * offsets_in_group_};
    }

    /// Fills the columns of `rows` from `first`, which starts a group.
    void quantise(ConstMatrixView part, Operand operand, std::size_t first,
                  QuantisedRows rows) const {
        const std::size_t group = first / group_;
        for (std::size_t r = 0; r < part.rows(); r += tile_rows_) {
            const float* values = part.row(r).data();
            const QuantisedRows to = group_at(rows, r, group);
            if (quantise_tile_ == nullptr) {
                kernels().quantise(values, part.columns(), operand, to);
            } else {
                quantise_tile_(
                    {values, std::min(tile_rows_, part.rows() - r), part.columns(), part.stride()},
                    operand, to);
            }
        }
    }

    /// Valid until this thread calls it again.
    QuantisedRows quantised(LinearInput input, Operand operand) const {
        thread_local QuantisedScratch scratch;
        const std::size_t count = input.rows.rows();
        const QuantisedRows rows = room_in(scratch, count);
        const std::size_t strip = input.prologue ? round_up(4, tile_rows_) : count;
        BorrowedScratch prepared;
        for (std::size_t r = 0; r < count; r += strip)
            quantise(input.slice_rows(r, std::min(strip, count - r)).prepared_in(prepared), operand,
                     0, group_at(rows, r, 0));
        return rows;
    }

    std::size_t group_;  ///< How many values share a scale.
    std::size_t groups_;
    bool is_narrow_;
    std::size_t offsets_in_group_;
    std::size_t offsets_in_row_;
    std::size_t tile_rows_;  ///< How many rows take turns, a group at a time: a power of two.
    decltype(CoarseKernels::quantise) quantise_tile_;  ///< Null unless it is coarse.
    decltype(Kernels::multiply_int8) multiply_;
    std::shared_ptr<const std::byte> bytes_;  ///< The parts of `WeightPanels`, in turn.
};

}  // namespace

ConstMatrixView LinearInput::prepared_in(MatrixScratch& scratch) const {
    if (!prologue) return rows;
    const MatrixView prepared = scratch.shaped(rows.rows(), rows.columns());
    prologue(rows, prepared);
    return prepared;
}

void WeightMatrix::multiply_halves(LinearInput input, std::size_t outputs,
                                   const HalvesTaker& take) const {
    BorrowedScratch scratch;
    const MatrixView both = scratch.shaped(input.rows.rows(), outputs);
    multiply(input, 0, both, {});
    take(0, both.slice_columns(0, outputs / 2), both.slice_columns(outputs / 2, outputs / 2));
}

void WeightMatrix::add_through(LinearInput input, std::size_t outputs, Activation activation,
                               const WeightMatrix& next, MatrixView residual) const {
    BorrowedScratch scratch;
    const MatrixView hidden = scratch.shaped(input.rows.rows(), outputs);
    multiply(input, 0, hidden, {.activation = activation});
    next.multiply({hidden, {}}, 0, residual, {.accumulate = true});
}

std::unique_ptr<WeightMatrix> load_weights(const LinearSource& source, Compute& compute,
                                           Quantise quantise) {
    if (compute.precision() == Precision::f32)
        return std::make_unique<BlasWeights>(source, compute);
    if (quantise == Quantise::never) return std::make_unique<PackedFloatWeights>(source, compute);
    const bool is_coarse = quantise == Quantise::coarsely && compute.kernels().coarse != nullptr &&
                           source.inputs % compute.kernels().coarse->rotated == 0;
    return std::make_unique<PackedInt8Weights>(source, compute, is_coarse);
}

}  // namespace earful
