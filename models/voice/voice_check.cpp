#include "models/voice/voice_check.h"

#include <array>

#include "models/layers/embedded_weights.h"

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

}  // namespace

std::unique_ptr<VoiceCheck> VoiceCheck::for_checkpoint(const Checkpoint& checkpoint,
                                                       Compute& compute) {
    EmbeddedWeights weights(stored);
    if (!weights.is_for(checkpoint.read("out.weight", checkpoint.shape("out.weight", 2))))
        return nullptr;
    return std::unique_ptr<VoiceCheck>(
        new VoiceCheck{weights.next_layer(hidden_size, inputs, compute),
                       weights.next_layer(1, hidden_size, compute)});
}

void VoiceCheck::apply(ConstMatrixView taps, MatrixView logits) const {
    BorrowedScratch scratch;
    const MatrixView hidden = scratch.shaped(taps.rows(), hidden_size);
    hidden_.apply(taps, hidden, Activation::relu);
    output_.apply(hidden, logits, Activation::none);
}

}  // namespace earful
