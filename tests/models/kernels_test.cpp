#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <limits>
#include <numeric>
#include <set>

#include "helpers/catch.h"
#include "helpers/data.h"
#include "helpers/tested_kernels.h"
#include "models/kernels/matrix.h"

namespace earful::test {
namespace {

/// Around both vector widths and the quantisation group.
std::vector<std::size_t> awkward_sizes() {
    return {1, 7, 8, 15, 16, 17, 127, 128, 129, 1500};
}

struct Rounded {
    Rounded(const Kernels& kernels, std::span<const float> input, Operand operand)
        : values(round_up(input.size(), depth_step), 1),
          scales(divide_up(input.size(), quantisation_group)),
          offsets(divide_up(input.size(), narrow_run)) {
        kernels.quantise(input.data(), input.size(), operand,
                         {values.data(), scales.data(), offsets.data()});
        const bool is_unsigned = kernels.sums != Sums::plain &&
                                 (operand == Operand::inputs) == (kernels.sums == Sums::wide);
        for (const std::int8_t value : values)
            whole.push_back((static_cast<std::uint8_t>(value) ^ (is_unsigned ? 0 : 128)) - 128);
    }

    std::vector<std::int8_t> values;
    std::vector<float> scales;
    std::vector<std::int32_t> offsets;
    std::vector<int> whole;  ///< What `values` stand for.
};

}  // namespace

TEST_CASE("the CPU's best table is found", "[kernels]") {
    const auto tables = supported_kernels();
    // Under emulation the system describes another CPU, so the test is told.
    // NOLINTNEXTLINE(concurrency-mt-unsafe): no test changes the environment.
    const char* told = std::getenv("EARFUL_EXPECTED_KERNELS");
    std::ifstream cpu("/proc/cpuinfo");
    const std::set<std::string> flags{std::istream_iterator<std::string>(cpu), {}};
    std::string expected = "scalar";
    for (const auto& [flag, table] : {std::pair("asimddp", "neon"),
                                      {"avx2", "avx2"},
                                      {"avx_vnni", "avx-vnni"},
                                      {"avx512_vnni", "avx512"}}) {
        if (flags.contains(flag)) expected = table;
    }
    CHECK(tables.back()->name == (told != nullptr ? told : expected));
}

TEST_CASE("elementwise kernels match their scalar twins", "[kernels]") {
    const Kernels& kernels = *GENERATE(from_range(tested_kernels()));
    const std::size_t size = GENERATE(from_range(awkward_sizes()));
    CAPTURE(kernels.name, size);
    const auto input = noise(size, 1, 4);
    const auto difference = [&](auto apply) {
        auto ours = input;
        auto twin = input;
        apply(kernels, ours.data());
        apply(scalar_kernels, twin.data());
        return largest_difference(ours, twin);
    };
    const auto gain = noise(size, 2);
    const auto bias = noise(size, 3);
    const auto frames = noise(5 * size, 4);
    const auto taps = noise(5 * size, 5);

    CHECK(difference([&](const Kernels& k, float* x) { k.activate(Activation::gelu, x, size); }) <
          2e-6);
    CHECK(difference([&](const Kernels& k, float* x) { k.activate(Activation::relu, x, size); }) ==
          0);
    for (const Activation activation : {Activation::silu, Activation::sigmoid}) {
        CHECK(difference([&](const Kernels& k, float* x) {
                  x[0] = -1e4F;
                  x[size / 2] = 1e4F;
                  k.activate(activation, x, size);
              }) < 4e-6);
    }
    CHECK(difference([&](const Kernels& k, float* x) {
              k.rms_norm(x, gain.data(), 1e-6F, x, size);
          }) < 1e-5);
    CHECK(difference([&](const Kernels& k, float* x) { k.softmax(x, size); }) < 2e-6);
    CHECK(difference([&](const Kernels& k, float* x) { x[0] = k.maximum(x, size); }) == 0);
    CHECK(difference([&](const Kernels& k, float* x) { x[0] = std::log(k.sum_exp(x, size, 20)); }) <
          1e-5);
    CHECK(difference([&](const Kernels& k, float* x) {
              k.layer_norm(x, gain.data(), bias.data(), 1e-5F, x, size);
          }) < 1e-5);
    CHECK(difference([&](const Kernels& k, float* x) {
              k.rectify(x, gain.data(), bias.data(), 0.01F, x, size);
          }) < 1e-5);
    CHECK(difference([&](const Kernels& k, float* x) {
              k.add_filtered(frames.data(), taps.data(), 5, size, 1, x);
          }) < 1e-5);
}

TEST_CASE("the filter gives the same for frames together as for each alone", "[kernels]") {
    const Kernels& kernels = *GENERATE(from_range(tested_kernels()));
    const auto channels = GENERATE(as<std::size_t>{}, 17, 32);
    constexpr std::size_t frames = 19;
    const auto input = noise((frames + 4) * channels, 1);
    const auto taps = noise(5 * channels, 2);
    auto together = noise(frames * channels, 3);
    auto alone = together;
    kernels.add_filtered(input.data(), taps.data(), 5, channels, frames, together.data());
    for (std::size_t at = 0; at < alone.size(); at += channels)
        kernels.add_filtered(&input[at], taps.data(), 5, channels, 1, &alone[at]);
    CHECK(largest_difference(together, alone) == 0);
}

TEST_CASE("GELU has its known values, far out too", "[kernels]") {
    const Kernels& kernels = *GENERATE(from_range(tested_kernels()));
    std::vector<float> values{-1e4F, -1, 0, 1, 2, 1e4F};
    kernels.activate(Activation::gelu, values.data(), values.size());
    const std::vector<float> expected{0, -0.15865525F, 0, 0.84134475F, 1.95449974F, 1e4F};
    CHECK(largest_difference(values, expected) < 1e-6);
}

TEST_CASE("softmax survives huge and impossible scores", "[kernels]") {
    const Kernels& kernels = *GENERATE(from_range(tested_kernels()));
    std::vector<float> scores{1e30F, -std::numeric_limits<float>::infinity(), 1e30F, 0};
    kernels.softmax(scores.data(), scores.size());
    CHECK(largest_difference(scores, std::vector<float>{0.5F, 0, 0.5F, 0}) < 1e-7);
}

TEST_CASE("halves convert alike in every table", "[kernels]") {
    const Kernels& kernels = *GENERATE(from_range(tested_kernels()));
    CAPTURE(kernels.name);
    std::vector<Half> finite(0x7C00);
    std::iota(finite.begin(), finite.end(), 0);
    std::vector<float> wide(finite.size());
    kernels.from_half(finite.data(), wide.data(), wide.size());
    CHECK(wide[1] == 0x1p-24F);
    CHECK(wide[0x3C00] == 1.0F);
    CHECK(wide.back() == 65504.0F);

    // Halfway between neighbours, and negated: ties go to the even one.
    std::vector<float> ties;
    std::vector<Half> even;
    for (std::size_t i = 0; i + 1 < wide.size(); ++i) {
        ties.push_back(-(wide[i] + wide[i + 1]) / 2);
        even.push_back(static_cast<Half>(0x8000U | (i + i % 2)));
    }
    std::vector<Half> narrow(wide.size());
    kernels.to_half(wide.data(), narrow.data(), wide.size());
    CHECK((narrow == finite));
    narrow.resize(ties.size());
    kernels.to_half(ties.data(), narrow.data(), ties.size());
    CHECK((narrow == even));
}

TEST_CASE("quantisation rounds to the nearest step, and wastes few of them", "[kernels]") {
    const Kernels& kernels = *GENERATE(from_range(tested_kernels()));
    const std::size_t size = GENERATE(from_range(awkward_sizes()));
    const Operand operand = GENERATE(Operand::inputs, Operand::weights);
    CAPTURE(kernels.name, size, operand);
    auto input = noise(size, 1, GENERATE(1e-25F, 1.0F, 1e25F));
    input[0] *= 50;
    const Rounded row(kernels, input, operand);
    for (std::size_t i = 0; i < row.values.size(); ++i) {
        const float scale = row.scales[i / quantisation_group];
        REQUIRE(std::abs((i < size ? input[i] : 0) / scale - static_cast<float>(row.whole[i])) <
                0.501F);
    }
    CHECK(std::ranges::any_of(row.whole, [](int step) { return std::abs(step) > 63; }));
    if (kernels.sums == Sums::wide)
        CHECK(row.values == Rounded(scalar_kernels, input, operand).values);
}

TEST_CASE("int8 products are exact, even of a row with itself", "[kernels]") {
    const Kernels& kernels = *GENERATE(from_range(tested_kernels()));
    const std::size_t size = GENERATE(16U, 48U, 128U);
    const unsigned seed = GENERATE(range(0U, 60U));
    CAPTURE(kernels.name, size, seed);
    // Equal magnitudes, all of one sign or not, come nearest to overflowing.
    auto values = noise(size, seed);
    for (float& value : values)
        value = std::array{value, std::copysign(1.0F, value), 1 + value / 100}.at(seed % 3);
    const Rounded weights(kernels, values, Operand::weights);
    for (float& value : values) value *= seed % 2 == 0 ? 1 : -1;
    Rounded inputs(kernels, values, Operand::inputs);

    std::vector<std::int8_t> panels(size * column_tile);
    for (std::size_t k = 0; k < size; ++k)
        panels[k / 4 * 4 * panel_width + k % 4] = weights.values[k];
    const std::vector<float> ones(column_tile, 1);
    const std::vector<float> zeros(column_tile);
    const std::vector<std::int32_t> offsets(column_tile, weights.offsets[0]);
    inputs.scales[0] = 1;
    float product = 0;
    kernels.multiply_int8({1, 1, size, zeros.data(), Activation::none, false, &product, 1},
                          {inputs.values.data(), inputs.scales.data(), inputs.offsets.data()},
                          {panels.data(), ones.data(), offsets.data()});
    CHECK(static_cast<int>(product) ==
          std::inner_product(inputs.whole.begin(), inputs.whole.end(), weights.whole.begin(), 0));
}

}  // namespace earful::test
