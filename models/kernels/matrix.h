#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>
#include <span>
#include <type_traits>

#include "models/kernels/buffer.h"

// Matrices of floats in rows: views, owners and scratch.
namespace earful {

constexpr std::size_t divide_up(std::size_t count, std::size_t step) {
    return (count + step - 1) / step;
}

constexpr std::size_t round_up(std::size_t count, std::size_t step) {
    return divide_up(count, step) * step;
}

/// Row-major values that something else owns.
template <class T>
class BasicMatrixView {
public:
    BasicMatrixView() = default;
    BasicMatrixView(T* data, std::size_t rows, std::size_t columns, std::size_t stride)
        : data_(data), rows_(rows), columns_(columns), stride_(stride) {}
    BasicMatrixView(std::span<T> values, std::size_t columns)
        : BasicMatrixView(values.data(), values.size() / columns, columns, columns) {}
    /// Adds const.
    template <class Mutable>
    requires std::is_same_v<const Mutable, T> BasicMatrixView(const BasicMatrixView<Mutable>& other)
        : BasicMatrixView(other.data(), other.rows(), other.columns(), other.stride()) {}

    T* data() const { return data_; }
    std::size_t rows() const { return rows_; }
    std::size_t columns() const { return columns_; }
    std::size_t stride() const { return stride_; }

    std::span<T> row(std::size_t index) const {
        assert(index < rows_);
        return {data_ + index * stride_, columns_};
    }
    std::span<T> flat() const {
        assert(stride_ == columns_);
        return {data_, rows_ * columns_};
    }
    BasicMatrixView slice_rows(std::size_t first, std::size_t count) const {
        assert(first + count <= rows_);
        return {data_ + first * stride_, count, columns_, stride_};
    }
    BasicMatrixView slice_columns(std::size_t first, std::size_t count) const {
        assert(first + count <= columns_);
        return {data_ + first, rows_, count, stride_};
    }

private:
    T* data_ = nullptr;
    std::size_t rows_ = 0;
    std::size_t columns_ = 0;
    std::size_t stride_ = 0;
};

using MatrixView = BasicMatrixView<float>;
using ConstMatrixView = BasicMatrixView<const float>;

/// Owns its values, which start unspecified.
class Matrix {
public:
    Matrix(std::size_t rows, std::size_t columns)
        : values_(rows * columns), rows_(rows), columns_(columns) {}

    MatrixView view() { return {values_.data(), rows_, columns_, columns_}; }
    ConstMatrixView view() const { return {values_.data(), rows_, columns_, columns_}; }

private:
    Buffer<float> values_;
    std::size_t rows_;
    std::size_t columns_;
};

/// Room for a matrix. It grows to the largest shape asked of it, and then allocates no more.
class MatrixScratch {
public:
    /// Contents are unspecified, and earlier views are no longer valid.
    MatrixView shaped(std::size_t rows, std::size_t columns) {
        return {values_.at_least(rows * columns), rows, columns, columns};
    }

private:
    Buffer<float> values_;
};

/// Scratch that the calling thread lends until the end of the scope. Layers that run in turn get
/// the same memory, which is then already in that core's cache. Use it only as a local, and let no
/// view outlive it: the next borrower would overwrite that.
class BorrowedScratch : public MatrixScratch {
public:
    BorrowedScratch() : depth_(store().lent++) { trade(); }
    BorrowedScratch(const BorrowedScratch&) = delete;
    BorrowedScratch& operator=(const BorrowedScratch&) = delete;
    ~BorrowedScratch() {
        trade();
        --store().lent;
    }

private:
    struct Store {
        std::array<MatrixScratch, 8> by_depth;  ///< Scopes that are deeper allocate their own.
        std::size_t lent = 0;
    };

    static Store& store() {
        thread_local Store own;
        return own;
    }
    void trade() {
        auto& kept = store().by_depth;
        if (depth_ < kept.size()) std::swap<MatrixScratch>(*this, kept[depth_]);
    }

    std::size_t depth_;
};

inline void copy(ConstMatrixView from, MatrixView to) {
    assert(from.rows() == to.rows() && from.columns() == to.columns());
    for (std::size_t r = 0; r < from.rows(); ++r) {
        std::copy_n(from.row(r).data(), from.columns(), to.row(r).data());
    }
}

inline void transpose(ConstMatrixView from, MatrixView to) {
    assert(from.rows() == to.columns() && from.columns() == to.rows());
    constexpr std::size_t strip = 8;  // Rows that go together, so that stores fill cache lines.
    const std::size_t bulk = from.rows() - from.rows() % strip;
    for (std::size_t r = 0; r < bulk; r += strip) {
        for (std::size_t c = 0; c < from.columns(); ++c) {
            std::array<float, strip> column{};
            for (std::size_t i = 0; i < strip; ++i) column[i] = from.row(r + i)[c];
            std::ranges::copy(column, &to.row(c)[r]);
        }
    }
    for (std::size_t r = bulk; r < from.rows(); ++r) {
        for (std::size_t c = 0; c < from.columns(); ++c) to.row(c)[r] = from.row(r)[c];
    }
}

inline void add_to(MatrixView sum, ConstMatrixView addend) {
    assert(sum.rows() == addend.rows() && sum.columns() == addend.columns());
    for (std::size_t r = 0; r < sum.rows(); ++r) {
        const auto to = sum.row(r);
        const auto from = addend.row(r);
        for (std::size_t c = 0; c < to.size(); ++c) to[c] += from[c];
    }
}

}  // namespace earful
