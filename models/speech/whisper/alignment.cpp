#include "models/speech/whisper/alignment.h"

#include <array>
#include <cmath>
#include <limits>

#include "support/profile.h"

namespace earful::whisper {
namespace {

/// Gives each column a mean of 0 and a deviation of 1.
void standardise_columns(MatrixView weights) {
    const auto rows = static_cast<float>(weights.rows());
    std::vector<float> mean(weights.columns());
    std::vector<float> variance(weights.columns(), 1e-30F);
    const auto for_each_weight = [&](auto visit) {
        for (std::size_t r = 0; r < weights.rows(); ++r) {
            const auto row = weights.row(r);
            for (std::size_t c = 0; c < row.size(); ++c) visit(row[c], c);
        }
    };
    for_each_weight([&](float weight, std::size_t c) { mean[c] += weight / rows; });
    for_each_weight([&](float& weight, std::size_t c) {
        weight -= mean[c];
        variance[c] += weight * weight / rows;
    });
    for_each_weight([&](float& weight, std::size_t c) { weight /= std::sqrt(variance[c]); });
}

/// Replaces each value with the median of the seven around it, mirrored at the ends.
void filter_by_median(std::span<float> row, std::vector<float>& padded) {
    constexpr std::size_t reach = 3;
    if (row.size() <= reach) return;
    padded.assign(row.rend() - reach - 1, row.rend() - 1);
    padded.insert(padded.end(), row.begin(), row.end());
    padded.insert(padded.end(), row.rbegin() + 1, row.rbegin() + reach + 1);
    for (std::size_t i = 0; i < row.size(); ++i) {
        std::array<float, 2 * reach + 1> near{};
        std::copy_n(&padded[i], near.size(), near.begin());
        // A transposition sort has no branches, so the compiler runs it across the row.
#pragma GCC unroll 7
        for (std::size_t round = 0; round < near.size(); ++round) {
#pragma GCC unroll 3
            for (std::size_t k = round % 2; k + 1 < near.size(); k += 2) {
                const float low = std::min(near[k], near[k + 1]);
                near[k + 1] = std::max(near[k], near[k + 1]);
                near[k] = low;
            }
        }
        row[i] = near[reach];
    }
}

/// [rows, frames]: how strongly the alignment heads tie each of those rows of queries to a frame.
std::vector<float> attention_map(const GreedySearch& search, const std::vector<std::size_t>& rows,
                                 std::size_t frames, const Vocabulary& vocabulary,
                                 Compute& compute) {
    const KeyValueCache& source = *search.source().cache;
    const std::size_t head_size = source.shape().head_size;
    const auto heads = vocabulary.alignment_heads();
    const auto draw = [&](std::size_t index, MatrixView map) {
        const auto [layer, head] = heads[index];
        const auto queries = search.queries().slice_columns(index * head_size, head_size);
        for (std::size_t r = 0; r < rows.size(); ++r)
            source.weigh(layer, head, queries.row(rows[r]), map.row(r));
        standardise_columns(map);
        std::vector<float> padded;
        for (std::size_t r = 0; r < rows.size(); ++r) filter_by_median(map.row(r), padded);
    };
    // A map for each thread, and they are summed in the heads' order however many there are.
    const std::size_t at_once = std::min(compute.pool().size(), heads.size());
    Matrix maps(at_once * rows.size(), frames);
    const auto map = [&](std::size_t i) {
        return maps.view().slice_rows(i * rows.size(), rows.size());
    };
    std::vector<float> sum(rows.size() * frames);
    for (std::size_t first = 0; first < heads.size(); first += at_once) {
        const std::size_t count = std::min(at_once, heads.size() - first);
        compute.pool().for_each(count, [&](std::size_t i) { draw(first + i, map(i)); });
        for (std::size_t i = 0; i < count; ++i) add_to({sum, frames}, map(i));
    }
    return sum;
}

}  // namespace

std::vector<std::size_t> warp(ConstMatrixView gains) {
    // totals[r + 1, c + 1] is the best that a path to gains[r, c] can collect.
    std::vector<float> storage((gains.rows() + 1) * (gains.columns() + 1),
                               -std::numeric_limits<float>::infinity());
    const MatrixView totals(storage, gains.columns() + 1);
    totals.row(0)[0] = 0;
    for (std::size_t r = 0; r < gains.rows(); ++r) {
        const auto above = totals.row(r);
        const auto own = totals.row(r + 1);
        for (std::size_t c = 0; c < gains.columns(); ++c) {
            own[c + 1] = gains.row(r)[c] + std::max({above[c], above[c + 1], own[c]});
        }
    }
    std::vector<std::size_t> starts(gains.rows());
    for (std::size_t r = gains.rows(), c = gains.columns(); r > 0 && c > 0;) {
        starts[r - 1] = c - 1;
        const float diagonal = totals.row(r - 1)[c - 1];
        const float up = totals.row(r - 1)[c];
        const float left = totals.row(r)[c - 1];
        if (std::max(diagonal, up) > left) --r;
        if (std::max(diagonal, left) >= up) --c;
    }
    return starts;
}

std::vector<Samples> align_tokens(const GreedySearch& search, Samples length,
                                  const Vocabulary& vocabulary, Compute& compute) {
    const StageScope stage(Stage::word_times);
    // Rows are those that chose text, and the one after the last text, which marks its end.
    const auto tokens = search.generated();
    std::vector<std::size_t> rows;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (!vocabulary.control().is_timestamp(tokens[i])) rows.push_back(i);
    }
    std::vector<Samples> times(tokens.size() + 1, length);
    const auto frames = static_cast<std::size_t>(length / samples_per_position);
    if (rows.empty() || frames == 0) return times;
    if (rows.back() + 1 < search.queries().rows()) rows.push_back(rows.back() + 1);

    const auto map = attention_map(search, rows, frames, vocabulary, compute);
    const auto starts = warp({map, frames});
    for (std::size_t r = 0, i = 0; r < rows.size(); ++r) {
        for (; i <= rows[r]; ++i) times[i] = static_cast<Samples>(starts[r]) * samples_per_position;
    }
    return times;
}

}  // namespace earful::whisper
