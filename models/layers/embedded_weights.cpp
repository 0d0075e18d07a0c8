#include "models/layers/embedded_weights.h"

#include <algorithm>
#include <bit>

#include "models/checkpoint/safetensors.h"

namespace earful {

bool EmbeddedWeights::is_for(std::span<const float> tensor) {
    const std::vector<float> signature = take(8);
    return tensor.size() >= signature.size() &&
           std::ranges::equal(signature, tensor.first(signature.size()));
}

Linear EmbeddedWeights::next_layer(std::size_t outputs, std::size_t inputs, Compute& compute) {
    const std::vector<float> weights = take(outputs * inputs);
    LinearSource source = rows_source({weights, inputs});
    source.bias = take(outputs);
    return {source, compute, Quantise::never};
}

std::vector<float> EmbeddedWeights::take(std::size_t count) {
    std::vector<float> values(count);
    std::ranges::transform(rest_.first(count), values.begin(),
                           [](std::uint32_t bits) { return std::bit_cast<float>(bits); });
    rest_ = rest_.subspan(count);
    return values;
}

Checkpoint embedded_checkpoint(std::span<const std::uint32_t> bits, const std::string& name) {
    std::string bytes(reinterpret_cast<const char*>(bits.data()), bits.size_bytes());
    return {parse_safetensors(std::move(bytes), name), name};
}

}  // namespace earful
