#include "models/speech/conformer/idle_units.h"

#include <cstring>

#include "helpers/catch.h"
#include "support/platform/file.h"

namespace earful::test {
namespace {

/// Its first weights are these, and every other one tells its place.
LinearSource layer_starting_with(std::span<const float> first, std::size_t outputs,
                                 std::size_t inputs) {
    return computed_source(
        std::vector<float>(outputs), inputs, [first](std::size_t output, std::size_t input) {
            return output == 0 && input < first.size() ? first[input]
                                                       : static_cast<float>(output * 4096 + input);
        });
}

std::vector<float> row_of(const LinearSource& layer, std::size_t output) {
    std::vector<float> row(layer.inputs);
    layer.read(output, {row, row.size()});
    return row;
}

TEST_CASE("only the published feed-forwards lose units, and the same in both layers", "[layers]") {
    constexpr std::size_t record_bytes = sizeof(float) * (8 + 128 + 1024);
    const std::string record =
        File(EARFUL_SOURCE_DIR "/assets/idle_units.bin").bytes_at(30 * record_bytes, record_bytes);
    std::vector<float> values(record_bytes / sizeof(float));
    std::memcpy(values.data(), record.data(), record_bytes);
    const bool is_fine_tuned = GENERATE(false, true);
    if (is_fine_tuned) values[7] += 0.001F;
    LinearSource expand = layer_starting_with(std::span(values).first(4), 4096, 1024);
    LinearSource contract = layer_starting_with(std::span(values).subspan(4, 4), 1024, 4096);

    conformer::drop_idle_units(expand, contract);

    REQUIRE(expand.outputs == contract.inputs);
    CHECK(expand.outputs % 256 == 0);
    CHECK((expand.outputs == 4096) == is_fine_tuned);
    CHECK((contract.bias.back() == values.back()) != is_fine_tuned);
    const std::vector<float> inputs = row_of(contract, 1);
    for (std::size_t place = 1; place < expand.outputs; place += 97)
        CHECK(row_of(expand, place).front() / 4096 == inputs[place] - 4096);
}

}  // namespace
}  // namespace earful::test
