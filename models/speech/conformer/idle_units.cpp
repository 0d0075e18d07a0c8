#include "models/speech/conformer/idle_units.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace earful::conformer {
namespace {

// tests/training/idle_units.py writes the file, and gives its layout.
constexpr std::size_t feed_forwards = 48;
constexpr std::size_t state_width = 1024;
constexpr std::size_t units = 4096;
constexpr std::size_t signature_words = 4;  // For each layer.
constexpr std::size_t flag_words = units / 32;
constexpr std::size_t record_words = 2 * signature_words + flag_words + state_width;
constexpr std::array<std::uint32_t, feed_forwards * record_words> records{
#include "idle_units.bin.inc"
};

/// Empty if there is none.
std::span<const std::uint32_t> record_for(const LinearSource& expand,
                                          const LinearSource& contract) {
    if (expand.inputs != state_width || expand.outputs != units) return {};
    std::vector<std::uint32_t> signature;
    for (const LinearSource* layer : {&expand, &contract}) {
        std::vector<float> row(layer->inputs);
        layer->read(0, {row, row.size()});
        for (const float value : std::span(row).first(signature_words))
            signature.push_back(std::bit_cast<std::uint32_t>(value));
    }
    for (std::span<const std::uint32_t> rest = records; !rest.empty();
         rest = rest.subspan(record_words)) {
        if (std::ranges::equal(signature, rest.first(signature.size())))
            return rest.first(record_words);
    }
    return {};
}

}  // namespace

void drop_idle_units(LinearSource& expand, LinearSource& contract) {
    const auto record = record_for(expand, contract);
    if (record.empty()) return;
    const auto flags = record.subspan(2 * signature_words, flag_words);
    std::vector<std::size_t> kept;
    for (std::size_t unit = 0; unit < units; ++unit) {
        if ((flags[unit / 32] >> unit % 32 & 1U) != 0) kept.push_back(unit);
    }
    expand = with_only_outputs(std::move(expand), kept);
    contract = with_only_inputs(std::move(contract), kept);
    const auto mean = record.last(state_width);
    for (std::size_t i = 0; i < state_width; ++i) contract.bias[i] += std::bit_cast<float>(mean[i]);
}

}  // namespace earful::conformer
