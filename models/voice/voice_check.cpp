#include "models/voice/voice_check.h"

#include <algorithm>
#include <array>
#include <bit>

namespace earful {
namespace {

// tests/training/voice_check.py writes the file, and gives its layout.
constexpr std::size_t signature_size = 8;
constexpr std::size_t inputs = 512;
constexpr std::size_t hidden_size = 64;
constexpr std::array<std::uint32_t, signature_size + (inputs + 1) * hidden_size + hidden_size + 1>
    stored{
#include "voice_check.bin.inc"
    };

std::vector<float> values_at(std::size_t first, std::size_t count) {
    std::vector<float> values(count);
    std::ranges::transform(std::span(stored).subspan(first, count), values.begin(),
                           [](std::uint32_t bits) { return std::bit_cast<float>(bits); });
    return values;
}

Linear layer_at(std::size_t first, std::size_t rows, std::size_t columns, Compute& compute) {
    const std::vector<float> weights = values_at(first, rows * columns);
    LinearSource source = rows_source({weights, columns});
    source.bias = values_at(first + weights.size(), rows);
    return {source, compute, Quantise::never};
}

}  // namespace

std::unique_ptr<VoiceCheck> VoiceCheck::for_checkpoint(const Checkpoint& checkpoint,
                                                       Compute& compute) {
    const auto head = checkpoint.read("out.weight", checkpoint.shape("out.weight", 2));
    const auto signature = values_at(0, signature_size);
    if (head.size() < signature_size ||
        !std::equal(signature.begin(), signature.end(), head.begin()))
        return nullptr;
    return std::unique_ptr<VoiceCheck>(new VoiceCheck(
        layer_at(signature_size, hidden_size, inputs, compute),
        layer_at(signature_size + (inputs + 1) * hidden_size, 1, hidden_size, compute)));
}

void VoiceCheck::apply(ConstMatrixView taps, MatrixView logits) const {
    BorrowedScratch scratch;
    const MatrixView hidden = scratch.shaped(taps.rows(), hidden_size);
    hidden_.apply(taps, hidden, Activation::relu);
    output_.apply(hidden, logits, Activation::none);
}

}  // namespace earful
