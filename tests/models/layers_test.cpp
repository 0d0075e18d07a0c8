#include <array>
#include <bit>
#include <cmath>
#include <set>

#include "helpers/catch.h"
#include "helpers/data.h"
#include "models/kernels/cpu.h"
#include "models/layers/attention.h"
#include "models/layers/linear.h"

namespace earful::test {
namespace {

LinearSource source_of(const std::vector<float>& weights, std::vector<float> bias) {
    const std::size_t inputs = weights.size() / bias.size();
    const auto read = [all = ConstMatrixView(weights, inputs)](std::size_t first, MatrixView rows) {
        copy(all.slice_rows(first, rows.rows()), rows);
    };
    return {bias.size(), inputs, read, std::move(bias)};
}

std::vector<float> outputs_of(const Linear& layer, std::span<const float> input) {
    std::vector<float> output(input.size() / layer.inputs() * layer.outputs());
    layer.apply({input, layer.inputs()}, {output, layer.outputs()});
    return output;
}

double dot(std::span<const float> a, std::span<const float> b) {
    double sum = 0;
    for (std::size_t i = 0; i < a.size(); ++i) sum += static_cast<double>(a[i]) * b[i];
    return sum;
}

/// The textbook formula, in double precision.
std::vector<float> plain_attention(ConstMatrixView queries, ConstMatrixView memory,
                                   AttentionShape shape) {
    std::vector<float> output;
    const std::size_t size = shape.head_size;
    for (std::size_t q = 0; q < queries.rows(); ++q) {
        for (std::size_t first = 0; first < shape.width(); first += size) {
            std::vector<double> sums(size);
            double total = 0;
            for (std::size_t t = 0; t < memory.rows(); ++t) {
                const auto frame = memory.row(t).subspan(first);
                const double weight =
                    std::exp(dot(queries.row(q).subspan(first, size), frame) / std::sqrt(size));
                total += weight;
                for (std::size_t i = 0; i < size; ++i) sums[i] += weight * frame[shape.width() + i];
            }
            for (const double sum : sums) output.push_back(static_cast<float>(sum / total));
        }
    }
    return output;
}

}  // namespace

TEST_CASE("a linear layer computes its product in every form and shape", "[layers]") {
    const Kernels& kernels = *GENERATE(from_range(supported_kernels()));
    const auto precision = GENERATE(Precision::f32, Precision::int8);
    const auto quantise = GENERATE(Quantise::never, Quantise::allowed);
    using Sizes = std::array<std::size_t, 3>;
    const Sizes sizes = GENERATE(Sizes{1, 5, 3}, Sizes{3, 128, 64}, Sizes{11, 300, 135},
                                 Sizes{203, 40, 17}, Sizes{13, 1100, 70});
    const auto [rows, inputs, outputs] = sizes;
    CAPTURE(kernels.name, precision, quantise, sizes);
    const auto weights = noise(outputs * inputs, 1);
    const auto bias = noise(outputs, 2);
    const auto input = noise(rows * inputs, 3);
    std::vector<float> expected;
    expected.reserve(rows * outputs);
    for (std::size_t i = 0; i < rows * outputs; ++i) {
        expected.push_back(
            bias[i % outputs] +
            static_cast<float>(dot(ConstMatrixView(input, inputs).row(i / outputs),
                                   ConstMatrixView(weights, inputs).row(i % outputs))));
    }
    // Rounding a unit normal to 1/127 of about 3 errs by 0.007; a sum of products by 0.01 sqrt(n).
    const bool rounded = precision == Precision::int8 && quantise == Quantise::allowed;
    const double tolerance = (rounded ? 0.05 : 5e-6) * std::sqrt(inputs);

    Compute compute(precision, 2, kernels);
    const Linear layer(source_of(weights, bias), compute, quantise);
    CHECK(largest_difference(outputs_of(layer, input), expected) < tolerance);

    std::vector<float> residual(expected.size());
    std::transform(expected.begin(), expected.end(), residual.begin(), std::negate());
    layer.add_to({residual, outputs}, {input, inputs});
    CHECK(largest_difference(residual, std::vector<float>(residual.size())) < tolerance);

    std::vector<float> last_row(inputs);
    layer.read_row(outputs - 1, last_row);
    CHECK(largest_difference(last_row, std::span(weights).last(inputs)) <= (rounded ? 0.02 : 0));
}

TEST_CASE("borrowed scratch is shared in turn, and never at once", "[layers]") {
    const float* const first = BorrowedScratch().shaped(4, 4).data();
    std::array<BorrowedScratch, 12> nested;
    std::set<const float*> places;
    for (BorrowedScratch& scratch : nested) places.insert(scratch.shaped(2, 2).data());
    CHECK(places.size() == nested.size());
    CHECK(nested.front().shaped(2, 2).data() == first);
}

TEST_CASE("int8 products cannot saturate", "[layers]") {
    const Kernels& kernels = *GENERATE(from_range(supported_kernels()));
    const float weight = GENERATE(1.0F, -1.0F);
    const float value = GENERATE(1.0F, -1.0F);
    CAPTURE(kernels.name, weight, value);
    constexpr std::size_t inputs =
        5120;  // Every input is at an end of its range, and so is each pair of weights.
    Compute compute(Precision::int8, 1, kernels);
    const std::vector<float> weights(inputs, weight);
    const Linear layer(source_of(weights, {0}), compute);
    CHECK(std::abs(outputs_of(layer, std::vector<float>(inputs, value))[0] -
                   weight * value * inputs) < inputs / 126.0);  // A weight's rounding.
}

TEST_CASE("a coarse product errs by 2% or so, at any magnitude and beside an outlier", "[layers]") {
    const Kernels& kernels = *GENERATE(from_range(supported_kernels()));
    const float magnitude = GENERATE(1e-25F, 1.0F, 1e25F);
    const auto rows = GENERATE(as<std::size_t>{}, 1, 7, 130);
    CAPTURE(kernels.name, magnitude, rows);
    constexpr std::size_t inputs = 10 * quantisation_group;
    const auto weights = noise(203 * inputs, 1);
    auto input = noise(rows * inputs, 2, magnitude);
    input[0] *= 50;
    std::fill_n(input.end() - quantisation_group, quantisation_group, 0.0F);
    Compute compute(Precision::int8, 2, kernels);
    const auto product = [&](Quantise quantise) {
        return outputs_of({rows_source({weights, inputs}), compute, quantise}, input);
    };
    const auto exact = product(Quantise::never);
    auto errors = product(Quantise::coarsely);
    std::ranges::transform(errors, exact, errors.begin(), std::minus());
    // Without the rotation, the outlier costs its whole group precision.
    CHECK(std::sqrt(dot(errors, errors) / dot(exact, exact)) < (kernels.coarse ? 0.025 : 0.035));
}

TEST_CASE("coarse products cannot overflow, whatever a group is rotated into", "[layers]") {
    const Kernels& kernels = *GENERATE(from_range(supported_kernels()));
    const unsigned seed = GENERATE(range(0U, 80U));
    CAPTURE(kernels.name, seed);
    // Equal magnitudes, all of one sign or not, or a few peaks, come nearest to the limits.
    auto rotated = noise(quantisation_group, seed);
    for (float& value : rotated)
        value = std::array{value, std::copysign(1.0F, value), 1 + value / 100,
                           std::abs(value) > 1.5F ? 1 : value / 100}
                    .at(seed / 2 % 4);
    std::vector<float> weights(quantisation_group);
    for (std::size_t i = 0; i < weights.size(); ++i) {
        for (std::size_t k = 0; k < rotated.size(); ++k)
            weights[i] += std::popcount(i & k) % 2 == 0 ? rotated[k] : -rotated[k];
    }
    auto input = weights;
    for (float& value : input) value *= seed % 2 == 0 ? 1 : -1;
    Compute compute(Precision::int8, 1, kernels);
    const Linear layer(source_of(weights, {0}), compute, Quantise::coarsely);
    // Equal values all round the same way, by up to half of one step in 22 on either side.
    CHECK(std::abs(outputs_of(layer, input)[0] / dot(weights, input) - 1) < 0.05);
}

TEST_CASE("two layers in one call give what they give in turn", "[layers]") {
    const Kernels& kernels = *GENERATE(from_range(supported_kernels()));
    const auto quantise = GENERATE(Quantise::never, Quantise::allowed, Quantise::coarsely);
    const auto rows = GENERATE(as<std::size_t>{}, 3, 131);
    const auto hidden = GENERATE(as<std::size_t>{}, 300, 1280);
    CAPTURE(kernels.name, quantise, rows, hidden);
    constexpr std::size_t width = 2 * quantisation_group;
    Compute compute(Precision::int8, 2, kernels);
    const auto weights = noise(hidden * width, 1);
    const Linear expand(source_of(weights, noise(hidden, 2)), compute, quantise);
    const Linear contract(source_of(weights, noise(width, 3)), compute, quantise);
    const auto input = noise(rows * width, 4);

    auto in_turn = noise(rows * width, 5);
    auto together = in_turn;
    Matrix between(rows, hidden);
    expand.apply({input, width}, between.view(), Activation::silu);
    contract.add_to({in_turn, width}, between.view());
    expand.add_through({together, width}, {input, width}, Activation::silu, contract);
    CHECK(largest_difference(together, in_turn) == 0);
}

TEST_CASE("a prologue and a gate give what separate steps give", "[layers]") {
    const Kernels& kernels = *GENERATE(from_range(supported_kernels()));
    const auto quantise = GENERATE(Quantise::never, Quantise::allowed, Quantise::coarsely);
    const auto rows = GENERATE(as<std::size_t>{}, 3, 131);
    const auto half = GENERATE(as<std::size_t>{}, 50, 256);
    CAPTURE(kernels.name, quantise, rows, half);
    constexpr std::size_t width = 2 * quantisation_group;
    Compute compute(Precision::int8, 2, kernels);
    const auto weights = noise(2 * half * width, 1);
    const Linear layer(source_of(weights, noise(2 * half, 2)), compute, quantise);
    const auto input = noise(rows * width, 3);
    const Prologue reverse = [](ConstMatrixView from, MatrixView to) {
        for (std::size_t r = 0; r < from.rows(); ++r)
            std::reverse_copy(from.row(r).begin(), from.row(r).end(), to.row(r).begin());
    };

    std::vector<float> reversed(input.size());
    reverse({input, width}, {reversed, width});
    std::vector<float> both = outputs_of(layer, reversed);
    std::vector<float> in_turn;
    for (std::size_t at = 0; at < both.size(); at += 2 * half) {
        kernels.activate(Activation::sigmoid, &both[at + half], half);
        for (std::size_t c = at; c < at + half; ++c) in_turn.push_back(both[c] * both[c + half]);
    }
    std::vector<float> together(rows * half);
    layer.apply_gated({input, width}, Activation::sigmoid, {together, half}, reverse);
    CHECK(largest_difference(together, in_turn) == 0);
}

TEST_CASE("an int8 row depends neither on its batch nor on the threads", "[layers]") {
    const Kernels& kernels = *GENERATE(from_range(supported_kernels()));
    const auto quantise = GENERATE(Quantise::never, Quantise::allowed, Quantise::coarsely);
    const std::size_t inputs = quantise == Quantise::coarsely ? 6 * quantisation_group : 272;
    const auto weights = noise(200 * inputs, 1);
    const auto input = noise(131 * inputs, 2);
    Compute alone(Precision::int8, 1, kernels);
    Compute several(Precision::int8, 3, kernels);
    const auto together = outputs_of({source_of(weights, noise(200, 3)), several, quantise}, input);

    const Linear layer(source_of(weights, noise(200, 3)), alone, quantise);
    std::vector<float> apart;
    in_chunks(input, GENERATE(1U, 5U) * inputs, [&](std::span<const float> rows) {
        const auto output = outputs_of(layer, rows);
        apart.insert(apart.end(), output.begin(), output.end());
    });
    CHECK(largest_difference(apart, together) == 0);
}

TEST_CASE("attention matches the formula in every form and shape", "[layers]") {
    const Kernels& kernels = *GENERATE(from_range(supported_kernels()));
    const auto precision = GENERATE(Precision::f32, Precision::int8);
    const auto use =
        GENERATE(CacheUse::encoding, CacheUse::long_encoding, CacheUse::decoding, CacheUse::source);
    using Sizes = std::array<std::size_t, 3>;
    const Sizes sizes =
        GENERATE(Sizes{1, 1, 16}, Sizes{133, 101, 64}, Sizes{17, 49, 80}, Sizes{2, 16, 128});
    const auto [query_count, frames, head_size] = sizes;
    CAPTURE(kernels.name, precision, use, sizes);
    const AttentionShape shape{2, head_size};
    const auto queries = noise(query_count * shape.width(), 1, 3);
    const auto memory = noise(frames * 2 * shape.width(), 2);

    Compute compute(precision, 2, kernels);
    KeyValueCache cache(1, shape, frames, use, compute);
    cache.store(0, 0, {memory, 2 * shape.width()});
    auto output = queries;
    const MatrixView in_place(output, shape.width());
    attend_to_all(cache, frames, in_place, in_place, compute);

    const bool halves = precision == Precision::int8 && use == CacheUse::decoding;
    const auto expected =
        plain_attention({queries, shape.width()}, {memory, 2 * shape.width()}, shape);
    if (precision == Precision::int8 &&
        (use == CacheUse::long_encoding || use == CacheUse::source)) {
        // Scores of about 3 err by 1.4%, and so weights by 4%.
        CHECK(relative_error(output, expected) < 0.05);
    } else {
        CHECK(largest_difference(output, expected) < (halves ? 5e-3 : 2e-5));
    }
}

}  // namespace earful::test
