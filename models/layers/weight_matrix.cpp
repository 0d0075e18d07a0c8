#include "models/layers/weight_matrix.h"

#include <fmt/format.h>

#include <cstring>
#include <vector>

#include "models/kernels/blas.h"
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

    void multiply(ConstMatrixView input, std::size_t start, MatrixView output,
                  Epilogue epilogue) const override {
        assert(!epilogue.accumulate || epilogue.activation == Activation::none);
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

    /// Calls `pack(index, row)` in parallel for every output, the zero padding included.
    template <class Pack>
    void for_each_row(const LinearSource& source, const Pack& pack) const {
        compute_.pool().for_each(padded_outputs_ / column_tile, [&](std::size_t tile) {
            BorrowedScratch scratch;
            const MatrixView rows = scratch.shaped(column_tile, source.inputs);
            const std::size_t first = tile * column_tile;
            const std::size_t stored = std::min(column_tile, source.outputs - first);
            source.read(first, rows.slice_rows(0, stored));
            for (std::size_t r = 0; r < column_tile; ++r) {
                if (r >= stored) std::fill_n(rows.row(r).data(), source.inputs, 0.0F);
                pack(first + r, std::span<const float>(rows.row(r)));
            }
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
        for_each_row(source, [&](std::size_t index, std::span<const float> row) {
            float* column = values_.data() + in_panels(index, 0, depth());
            for (std::size_t k = 0; k < row.size(); ++k) column[k * panel_width] = row[k];
            for (std::size_t k = row.size(); k < depth(); ++k) column[k * panel_width] = 0;
        });
    }

    void multiply(ConstMatrixView input, std::size_t start, MatrixView output,
                  Epilogue epilogue) const override {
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

class PackedInt8Weights final : public PackedWeights {
public:
    PackedInt8Weights(const LinearSource& source, Compute& compute)
        : PackedWeights(source, compute), groups_(divide_up(depth(), quantisation_group)) {
        const std::size_t size = offsets_at() + (is_narrow() ? 0 : scale_bytes());
        const std::string name = fmt::format("{} {}", kernels().name, source.name);
        if (source.cache) bytes_ = source.cache->find(name, size);
        if (bytes_) return;
        const auto buffer = std::make_shared<Buffer<std::byte>>(size);
        pack(source, buffer->data());
        bytes_ = {buffer, buffer->data()};
        if (source.cache) source.cache->keep(name, {bytes_.get(), size});
    }

    void multiply(ConstMatrixView input, std::size_t start, MatrixView output,
                  Epilogue epilogue) const override {
        const std::size_t used = output.columns() * depth();
        count_effort({.int8_products = input.rows() * used, .bytes = used});
        const QuantisedRows quantised = quantise(input, Operand::inputs);
        for_each_share(start, output, epilogue, [&](const Product& product, std::size_t first) {
            kernels().multiply_int8(product, quantised, panels_from(first));
        });
    }

    void read_row(std::size_t index, std::span<float> row) const override {
        const WeightPanels all = panels_from(0);
        for (std::size_t k = 0; k < row.size(); ++k) {
            const std::int8_t stored = all.values[4 * in_panels(index, k / 4, depth() / 4) + k % 4];
            const auto value = static_cast<std::int8_t>(stored - (is_narrow() ? 128 : 0));
            row[k] = static_cast<float>(value) *
                     all.scales[in_panels(index, k / quantisation_group, groups_)];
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
                is_narrow() ? nullptr : offsets + output * groups_};
    }

    void pack(const LinearSource& source, std::byte* bytes) const {
        for_each_row(source, [&](std::size_t index, std::span<const float> row) {
            const QuantisedRows quantised = quantise({row, row.size()}, Operand::weights);
            const auto scatter = [&](const void* fours, std::size_t count, std::byte* to) {
                for (std::size_t k = 0; k < count; ++k) {
                    std::memcpy(to + 4 * in_panels(index, k, count),
                                static_cast<const std::byte*>(fours) + 4 * k, 4);
                }
            };
            scatter(quantised.values, depth() / 4, bytes);
            scatter(quantised.scales, groups_, bytes + scales_at());
            if (!is_narrow()) scatter(quantised.offsets, groups_, bytes + offsets_at());
        });
    }

    bool is_narrow() const { return kernels().sums == Sums::narrow; }

    /// Valid until this thread quantises again.
    QuantisedRows quantise(ConstMatrixView input, Operand operand) const {
        thread_local Buffer<std::int8_t> values;
        thread_local Buffer<float> scales;
        thread_local Buffer<std::int32_t> offsets;
        const std::size_t runs = is_narrow() ? divide_up(depth(), narrow_run) : groups_;
        const QuantisedRows all{values.at_least(input.rows() * depth()),
                                scales.at_least(input.rows() * groups_),
                                offsets.at_least(input.rows() * runs)};
        for (std::size_t r = 0; r < input.rows(); ++r) {
            kernels().quantise(
                input.row(r).data(), input.columns(), operand,
                {all.values + r * depth(), all.scales + r * groups_, all.offsets + r * runs});
        }
        return all;
    }

    std::size_t groups_;
    std::shared_ptr<const std::byte> bytes_;  ///< The parts of `WeightPanels`, in turn.
};

}  // namespace

std::unique_ptr<WeightMatrix> load_weights(const LinearSource& source, Compute& compute,
                                           Quantise quantise) {
    if (compute.precision() == Precision::f32)
        return std::make_unique<BlasWeights>(source, compute);
    if (quantise == Quantise::never) return std::make_unique<PackedFloatWeights>(source, compute);
    return std::make_unique<PackedInt8Weights>(source, compute);
}

}  // namespace earful
