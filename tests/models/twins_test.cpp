// Each table's products and attention, against the plain table's. With kernels_test.cpp, this is
// what scripts/test-arm runs, so it may use nothing but the kernels.
#include <array>
#include <cmath>
#include <cstring>

#include "helpers/catch.h"
#include "helpers/data.h"
#include "helpers/tested_kernels.h"
#include "models/kernels/matrix.h"

namespace earful::test {
namespace {

/// Rows of `depth` values, rounded by one table.
struct RoundedRows {
    RoundedRows(const Kernels& kernels, std::span<const float> rows, std::size_t depth,
                Operand operand)
        : groups(divide_up(depth, quantisation_group)),
          values(rows.size()),
          scales(rows.size() / depth * groups),
          offsets(rows.size()) {
        const std::size_t runs =
            kernels.sums == Sums::narrow ? divide_up(depth, narrow_run) : groups;
        for (std::size_t r = 0; r < rows.size() / depth; ++r) {
            kernels.quantise(&rows[r * depth], depth, operand,
                             {&values[r * depth], &scales[r * groups], &offsets[r * runs]});
        }
    }

    std::size_t groups;
    std::vector<std::int8_t> values;
    std::vector<float> scales;
    std::vector<std::int32_t> offsets;
};

/// From [columns, length] to [panels, length, panel_width], in elements of four bytes.
template <class T>
std::vector<T> in_panels(const std::vector<T>& rows, std::size_t columns, std::size_t length) {
    constexpr std::size_t each = 4 / sizeof(T);
    std::vector<T> panels(columns * length * each);
    for (std::size_t i = 0; i < columns * length; ++i) {
        const std::size_t column = i / length;
        const std::size_t to =
            (column / panel_width * length + i % length) * panel_width + column % panel_width;
        std::memcpy(&panels[to * each], &rows[i * each], 4);
    }
    return panels;
}

/// One head, stored by one table.
struct ByteHead {
    ByteHead(const Kernels& kernels, std::span<const float> new_keys,
             std::span<const float> new_values, std::size_t size)
        : keys(round_up(new_keys.size() / size, narrow_run) * (size + sizeof(float))),
          values(keys.size()),
          memory{keys.data(), values.data(), new_keys.size() / size, size} {
        for (std::size_t t = 0; t < memory.frames; ++t) {
            kernels.bytes->store(&new_keys[t * size], &new_values[t * size], size, t, keys.data(),
                                 values.data());
        }
    }

    std::vector<std::int8_t> keys;
    std::vector<std::int8_t> values;
    ByteFrames memory;
};

enum class Queries : bool { together, alone };

std::vector<float> attend_to_bytes(const Kernels& kernels, const ByteFrames& memory,
                                   std::vector<float> rows, Queries queries) {
    const std::size_t size = memory.head_size;
    const float scale = 1 / std::sqrt(static_cast<float>(size));
    if (queries == Queries::together) {
        kernels.bytes->attend(memory,
                              {rows.data(), size, rows.size() / size, scale, rows.data(), size});
        return rows;
    }
    std::vector<float> weights(round_up(memory.frames, narrow_run));
    for (std::size_t at = 0; at < rows.size(); at += size) {
        kernels.bytes->weigh(memory, &rows[at], scale, weights.data());
        kernels.bytes->mix(memory, weights.data(), &rows[at]);
    }
    return rows;
}

/// Seeded inputs of relative attention, for one head.
struct RelativeHead {
    RelativeHead(std::size_t frame_count, std::size_t head_size)
        : frames(frame_count), size(head_size), reach(round_up(frames, narrow_run)) {}

    /// For the last `count` frames.
    std::vector<float> attended(const Kernels& kernels, std::size_t count) const {
        const ByteHead head(kernels, keys, values, size);
        const ByteHead table(kernels, distances, distances, size);
        std::vector<float> scratch(relative_scratch_rows * relative_scratch_stride(frames), NAN);
        std::vector<float> output(count * size);
        kernels.bytes->attend_relative(
            head.memory,
            {&queries[(frames - count) * size], size, count, scale, output.data(), size},
            {content_bias.data(), position_bias.data(), table.memory.keys,
             reach - 1 - (frames - count), scratch.data()});
        return output;
    }

    std::vector<float> by_formula() const {
        std::vector<float> output(frames * size);
        for (std::size_t i = 0; i < frames; ++i) {
            std::vector<float> weights(frames);
            for (std::size_t at = 0; at < frames * size; ++at) {
                const std::size_t c = at % size;
                const float query = queries[i * size + c];
                weights[at / size] +=
                    scale * ((query + content_bias[c]) * keys[at] +
                             (query + position_bias[c]) * distances[(reach - 1 - i) * size + at]);
            }
            scalar_kernels.softmax(weights.data(), frames);
            for (std::size_t at = 0; at < frames * size; ++at)
                output[i * size + at % size] += weights[at / size] * values[at];
        }
        return output;
    }

    std::size_t frames;
    std::size_t size;
    std::size_t reach;
    float scale = 1 / std::sqrt(static_cast<float>(size));
    std::vector<float> queries = noise(frames * size, 1);
    std::vector<float> keys = noise(frames * size, 2);
    std::vector<float> values = noise(frames * size, 3);
    std::vector<float> distances = noise(2 * reach * size, 4);
    std::vector<float> content_bias = noise(size, 5);
    std::vector<float> position_bias = noise(size, 6);
};

}  // namespace

TEST_CASE("products match their scalar twins", "[kernels]") {
    const Kernels& kernels = *GENERATE(from_range(tested_kernels()));
    const auto activation = GENERATE(Activation::none, Activation::gelu, Activation::silu);
    const auto rows = GENERATE(as<std::size_t>{}, 1, 14, 199);
    if (rows > 14 && activation != Activation::silu) return;
    const bool accumulate = GENERATE(false, true);
    CAPTURE(kernels.name, activation, rows, accumulate);
    constexpr std::size_t depth = 560;  // More than a slab, and no whole number of groups.
    constexpr std::size_t columns = 2 * column_tile;
    constexpr std::size_t used = columns - 3;
    const auto input = noise(rows * depth, 1);
    const auto weights = noise(columns * depth, 2, 0.1F);
    const auto bias = noise(columns, 3);
    const auto result = [&](auto multiply) {
        auto output = noise(rows * used, 4);
        multiply(
            Product{rows, used, depth, bias.data(), activation, accumulate, output.data(), used});
        return output;
    };
    const auto in_floats = [&](const Kernels& table) {
        return result([&](const Product& product) {
            table.multiply_f32(product, input.data(), in_panels(weights, columns, depth).data());
        });
    };
    const auto twin = in_floats(scalar_kernels);
    CHECK(largest_difference(in_floats(kernels), twin) < 1e-5);

    RoundedRows left(kernels, input, depth, Operand::inputs);
    const RoundedRows right(kernels, weights, depth, Operand::weights);
    const auto rounded = result([&](const Product& product) {
        kernels.multiply_int8(product,
                              {left.values.data(), left.scales.data(), left.offsets.data()},
                              {in_panels(right.values, columns, depth / 4).data(),
                               in_panels(right.scales, columns, right.groups).data(),
                               in_panels(right.offsets, columns, right.groups).data()});
    });
    // Each side errs by 1% at most, so a sum by 0.0014 sqrt(depth). This is five times that.
    CHECK(largest_difference(rounded, twin) < 0.007 * std::sqrt(depth));
}

TEST_CASE("an int8 product's GELU is within 2.5e-4, and its SiLU within 1e-3", "[kernels]") {
    const Kernels& kernels = *GENERATE(from_range(tested_kernels()));
    const auto activation = GENERATE(Activation::gelu, Activation::silu);
    constexpr std::size_t columns = 8 * column_tile;
    std::vector<float> bias(columns);
    for (std::size_t i = 0; i < columns; ++i) bias[i] = static_cast<float>(i) / 32 - 8;
    bias.front() = -1e4F;
    std::vector<std::int8_t> bytes(columns * depth_step);
    std::vector<float> scales(columns);
    std::vector<std::int32_t> offsets(columns);
    std::vector<float> output(columns);
    kernels.multiply_int8(
        {1, columns, depth_step, bias.data(), activation, false, output.data(), columns},
        {bytes.data(), scales.data(), offsets.data()},
        {bytes.data(), scales.data(), offsets.data()});
    scalar_kernels.activate(activation, bias.data(), columns);
    CHECK(largest_difference(output, bias) < (activation == Activation::gelu ? 2.5e-4 : 1e-3));
}

TEST_CASE("attention matches its scalar twin", "[kernels]") {
    const Kernels& kernels = *GENERATE(from_range(tested_kernels()));
    using Sizes = std::array<std::size_t, 3>;
    const Sizes sizes =
        GENERATE(Sizes{1, 1, 16}, Sizes{19, 161, 64}, Sizes{5, 49, 80}, Sizes{2, 32, 128});
    const std::size_t count = sizes[0];
    const std::size_t frames = sizes[1];
    const std::size_t size = sizes[2];
    CAPTURE(kernels.name, sizes);
    const float scale = 1 / std::sqrt(static_cast<float>(size));
    const auto queries = noise(count * size, 1, 2);
    const auto keys = noise(frames * size, 2);
    const auto values = noise(frames * size, 3);
    const auto in_floats = [&](const Kernels& table) {
        auto rows = queries;
        table.attend_tiled({rows.data(), size, count, keys.data(), values.data(), frames, size,
                            scale, rows.data(), size});
        return rows;
    };
    const auto twin = in_floats(scalar_kernels);
    CHECK(largest_difference(in_floats(kernels), twin) < 2e-5);

    const ByteHead head(kernels, keys, values, size);
    for (const Queries way : {Queries::together, Queries::alone})
        CHECK(relative_error(attend_to_bytes(kernels, head.memory, queries, way), twin) < 0.025);

    std::vector<Half> halves(round_up(frames, panel_width) * size);
    scalar_kernels.to_half(keys.data(), halves.data(), keys.size());
    const auto in_halves = [&](const Kernels& table) {
        std::vector<float> weights(round_up(frames, panel_width));
        std::vector<float> output(size);
        table.attend_half({queries.data(), halves.data(), halves.data(), frames, size, scale,
                           weights.data(), output.data()});
        return output;
    };
    CHECK(largest_difference(in_halves(kernels), in_halves(scalar_kernels)) < 2e-5);
}

TEST_CASE("attention in bytes neither overflows nor loses what is faint", "[kernels]") {
    const Kernels& kernels = *GENERATE(from_range(tested_kernels()));
    const Queries way = GENERATE(Queries::together, Queries::alone);
    const float peak = GENERATE(0.0F, 1.0F);
    CAPTURE(kernels.name, way, peak);
    constexpr std::size_t frames = 1500;
    constexpr std::size_t size = 16;
    // With the peak, one frame has half of the attention, and each of the others 1/3000.
    std::vector<float> keys(frames * size);
    std::vector<float> values(frames * size, 1);
    std::fill_n(&keys[700 * size], size, peak * std::log(1499.0F) / 4);
    std::fill_n(&values[700 * size], size, -1.0F);
    const ByteHead head(kernels, keys, values, size);
    const auto output = attend_to_bytes(kernels, head.memory, std::vector<float>(size, 1), way);
    CHECK(largest_difference(output, std::vector<float>(size, 1 - peak)) < 0.03);
}

TEST_CASE("relative attention follows its formula, whatever a query's company", "[kernels]") {
    const Kernels& kernels = *GENERATE(from_range(tested_kernels()));
    using Sizes = std::array<std::size_t, 2>;
    const Sizes sizes =
        GENERATE(Sizes{1, 16}, Sizes{32, 128}, Sizes{21, 80}, Sizes{83, 48}, Sizes{375, 16});
    CAPTURE(kernels.name, sizes);
    const RelativeHead head(sizes[0], sizes[1]);
    const auto all = head.attended(kernels, head.frames);
    CHECK(relative_error(all, head.by_formula()) < 0.025);
    const std::size_t count = divide_up(head.frames, 9);
    CHECK(largest_difference(head.attended(kernels, count),
                             std::span(all).last(count * head.size)) == 0);
}

TEST_CASE("no query's attention in bytes depends on its company", "[kernels]") {
    const Kernels& kernels = *GENERATE(from_range(tested_kernels()));
    constexpr std::size_t size = 32;
    const ByteHead head(kernels, noise(70 * size, 1), noise(70 * size, 2), size);
    const auto queries = noise(67 * size, 3, 3);
    const auto all = attend_to_bytes(kernels, head.memory, queries, Queries::together);
    const auto last = attend_to_bytes(kernels, head.memory,
                                      {queries.end() - 5 * size, queries.end()}, Queries::together);
    CHECK(largest_difference(last, std::span(all).last(5 * size)) == 0);
}

}  // namespace earful::test
